package io.seawall.redis;

import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.seawall.Health;
import io.seawall.SeawallException;
import io.seawall.internal.support.Futures;
import io.seawall.spi.StoreContext;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One primary, the connection that is kept to it, and its breaker.
 *
 * <p>The breaker opens when a command times out and nothing else was answered in time while it waited. Commands then
 * fail at once, until a ping is answered in time or a new connection is up.
 */
final class Server implements Reconnector.Steps<StatefulRedisConnection<byte[], byte[]>, Connection> {

    private static final long REFUSAL_SHOWN_FOR = Duration.ofSeconds(10).toNanos();
    private static final Pattern REFUSAL = Pattern.compile(
            "OOM|NOPERM|NOAUTH|READONLY|MISCONF|LOADING|BUSY|CLUSTERDOWN|NOREPLICAS|can't (run|access)");

    private final Client client;
    private final RedisURI uri;
    private final String name;
    private final StoreContext node;
    private final Consumer<Server> onDoubt;
    private final Reconnector<?, Connection> reconnector;
    private final Heartbeat<Connection> heartbeat;

    private volatile long lastReplyAt;
    private volatile @Nullable CompletableFuture<Connection> openBreaker;
    private volatile @Nullable Refusal refusal;

    private record Refusal(String reply, long time) {}

    /** Starts to connect. {@code onDoubt} hears whenever the server may have lost changes. */
    Server(Client client, RedisURI uri, StoreContext node, Consumer<Server> onDoubt) {
        this.client = client;
        this.uri = uri;
        this.name = "Redis at " + RedisUris.nameOf(uri);
        this.node = node;
        this.onDoubt = onDoubt;
        this.reconnector = new Reconnector<>(client, "connection to " + name, this);
        this.heartbeat = new Heartbeat<>(client, reconnector, Connection::readClock, node::timeout);
        reconnector.start();
    }

    RedisURI uri() {
        return uri;
    }

    /** Returns the connection. The future is pending during the first attempt only, and failed during an outage. */
    CompletableFuture<Connection> connection() {
        CompletableFuture<Connection> refused = openBreaker;
        CompletableFuture<Connection> current = reconnector.current();
        return refused == null || current.isCompletedExceptionally() ? current : refused;
    }

    /** Returns whether it is connected and has answered the last heartbeat. For the upkeep thread. */
    boolean isAnswering() {
        return heartbeat.isAnswering();
    }

    /** Reads the server's clock, and replaces the connection if it is silent. For the upkeep thread. */
    void beat() {
        if (reconnector.isUp()) {
            long sentAt = now();
            heartbeat.beat(() -> pinged(sentAt));
        }
    }

    long now() {
        return node.scheduler().nanoTime();
    }

    /** Notes a reply that came in time; {@code error} is empty unless it was one. */
    void replied(String error) {
        lastReplyAt = now();
        if (!error.isEmpty() && REFUSAL.matcher(error).find()) {
            refusal = new Refusal(error, lastReplyAt);
        }
    }

    void timedOut(long sentAt) {
        // Replies that were already on their way when the command was sent say nothing of the server since.
        boolean silent = lastReplyAt - sentAt < node.timeout().toNanos() / 2;
        if (silent && openBreaker == null) {
            openBreaker = CompletableFuture.failedFuture(new SeawallException(
                    name + " does not answer within " + node.timeout().toMillis() + " ms"));
            client.execute(this::beat);
        }
    }

    /** A server that answers only after the deadline is of no more use than a silent one. */
    private void pinged(long sentAt) {
        if (now() - sentAt < node.timeout().toNanos()) {
            openBreaker = null;
        }
        // Also when the breaker has opened just now, and took this ping for its own.
        client.execute(() -> {
            if (openBreaker != null) {
                beat();
            }
        });
    }

    /** Replaces a connection that {@link #connection} gave. */
    void reconnect(CompletableFuture<Connection> connection, Throwable reason) {
        reconnector.replace(connection, reason);
    }

    Optional<Health.Problem> problem() {
        Optional<String> outage = Futures.whyNotReady(connection(), name + " has not answered yet");
        if (outage.isPresent()) {
            return outage.map(why -> new Health.Problem(Health.Kind.STORE_UNREACHABLE, why));
        }
        return Optional.ofNullable(refusal)
                .filter(last -> now() - last.time < REFUSAL_SHOWN_FOR)
                .map(last -> new Health.Problem(Health.Kind.STORE_REFUSING, name + " refuses commands: " + last.reply));
    }

    void close() {
        reconnector.close();
    }

    @Override
    public CompletableFuture<StatefulRedisConnection<byte[], byte[]>> connect() {
        return client.connect(uri);
    }

    @Override
    public CompletableFuture<Connection> prepare(StatefulRedisConnection<byte[], byte[]> lettuce) {
        return Connection.prepare(lettuce, this::now);
    }

    @Override
    public void changed(boolean up) {
        onDoubt.accept(this);
        if (up) {
            lastReplyAt = now();
            openBreaker = null;
        }
    }
}
