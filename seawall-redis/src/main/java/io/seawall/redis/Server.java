package io.seawall.redis;

import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/** One primary, and the connection that is kept to it. Behind Sentinel it is whichever server is primary. */
final class Server {

    private final RedisURI uri;
    private final Reconnector<StatefulRedisConnection<byte[], byte[]>, Connection> reconnector;
    private CompletableFuture<Void> heartbeat = CompletableFuture.completedFuture(null);

    /** Starts to connect. */
    Server(Client client, RedisURI uri, LongSupplier nodeClock) {
        this.uri = uri;
        this.reconnector =
                new Reconnector<>(client, "connection to Redis at " + RedisUris.nameOf(uri), new Reconnector.Steps<>() {
                    @Override
                    public CompletableFuture<StatefulRedisConnection<byte[], byte[]>> connect() {
                        return client.connect(uri);
                    }

                    @Override
                    public CompletableFuture<Connection> prepare(StatefulRedisConnection<byte[], byte[]> lettuce) {
                        return Connection.prepare(lettuce, nodeClock);
                    }
                });
        reconnector.start();
    }

    RedisURI uri() {
        return uri;
    }

    /** Returns the connection. The future is pending during the first attempt only, and failed during an outage. */
    CompletableFuture<Connection> connection() {
        return reconnector.current();
    }

    /** Returns whether it is connected and has answered the last heartbeat. For the upkeep thread. */
    boolean isAnswering() {
        return reconnector.isUp() && heartbeat.isDone();
    }

    /** Reads the server's clock, unless the last reading is still awaited. For the upkeep thread. */
    void beat() {
        if (isAnswering()) {
            heartbeat = connection().thenCompose(Connection::readClock);
        }
    }

    /** Replaces a connection that {@link #connection} gave. */
    void reconnect(CompletableFuture<Connection> connection, Throwable reason) {
        reconnector.replace(connection, reason);
    }

    void close() {
        reconnector.close();
    }
}
