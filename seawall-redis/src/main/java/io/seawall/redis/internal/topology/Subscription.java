package io.seawall.redis.internal.topology;

import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.seawall.Health;
import io.seawall.SeawallException;
import io.seawall.redis.internal.connection.Client;
import io.seawall.redis.internal.connection.Futures;
import io.seawall.redis.internal.connection.Reconnector;
import io.seawall.redis.internal.format.PubSubChannel;
import io.seawall.spi.StoreContext;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Keeps a node subscribed to its namespace's Pub/Sub channel, and tells the node whether it is. */
public final class Subscription
        extends Reconnector<
                StatefulRedisPubSubConnection<byte[], byte[]>, StatefulRedisPubSubConnection<byte[], byte[]>> {
    private static final Duration HEARTBEAT = Duration.ofSeconds(2);

    private final Topology topology;
    private final PubSubChannel channel;
    private final StoreContext node;
    private @Nullable Server server;

    public Subscription(Client client, Topology topology, PubSubChannel channel, StoreContext node) {
        super(client, "Pub/Sub subscription on Redis");
        this.topology = topology;
        this.channel = channel;
        this.node = node;
    }

    /** Starts to subscribe. The future ends with the first attempt. */
    public CompletableFuture<?> subscribe() {
        topology.onNewPrimaries(this::leaveFormerPrimary);
        start();
        client.schedule(this::beat, HEARTBEAT);
        return current();
    }

    public Optional<Health.Problem> problem() {
        return Futures.whyNotReady(current(), "Redis has not answered the subscription yet")
                .map(why -> new Health.Problem(Health.Kind.NOTICES_LOST, why));
    }

    @Override
    protected CompletableFuture<StatefulRedisPubSubConnection<byte[], byte[]>> connect() {
        return topology.anyPrimary()
                .thenComposeAsync(
                        primary -> {
                            server = primary;
                            return client.connectPubSub(primary.uri());
                        },
                        client);
    }

    @Override
    protected CompletableFuture<StatefulRedisPubSubConnection<byte[], byte[]>> prepare(
            StatefulRedisPubSubConnection<byte[], byte[]> connection) {
        connection.addListener(new RedisPubSubAdapter<>() {
            @Override
            public void message(byte[] name, byte[] message) {
                channel.deliver(message, node.listener());
            }
        });
        return connection
                .async()
                .subscribe(channel.name())
                .toCompletableFuture()
                .thenApply(done -> connection);
    }

    @Override
    protected CompletableFuture<?> ping(StatefulRedisPubSubConnection<byte[], byte[]> connection) {
        return connection.async().ping().toCompletableFuture();
    }

    @Override
    protected void changed(@Nullable StatefulRedisPubSubConnection<byte[], byte[]> connection) {
        node.listener().subscribed(connection != null);
        client.execute(this::leaveFormerPrimary);
    }

    /** A former primary may stay up after a failover, and gets no message that is published on the new one. */
    private void leaveFormerPrimary() {
        if (server != null && isUp() && !topology.isPrimary(server)) {
            replace(current(), new SeawallException("Its server is no longer a primary"));
        }
    }

    private void beat() {
        client.schedule(this::beat, HEARTBEAT);
        heartbeat(node.timeout(), () -> {});
    }
}
