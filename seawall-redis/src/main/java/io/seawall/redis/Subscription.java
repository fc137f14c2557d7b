package io.seawall.redis;

import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.seawall.Health;
import io.seawall.SeawallException;
import io.seawall.internal.support.Futures;
import io.seawall.spi.StoreContext;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Keeps a node subscribed to its namespace's notices, and tells it whether it is. */
final class Subscription
        implements Reconnector.Steps<
                StatefulRedisPubSubConnection<byte[], byte[]>, StatefulRedisPubSubConnection<byte[], byte[]>> {

    private static final Duration HEARTBEAT = Duration.ofSeconds(2);

    private final Client client;
    private final Topology topology;
    private final NoticeChannel channel;
    private final StoreContext node;
    private final Reconnector<?, StatefulRedisPubSubConnection<byte[], byte[]>> reconnector;
    private final Heartbeat<StatefulRedisPubSubConnection<byte[], byte[]>> heartbeat;
    private @Nullable Server server;

    Subscription(Client client, Topology topology, NoticeChannel channel, StoreContext node) {
        this.client = client;
        this.topology = topology;
        this.channel = channel;
        this.node = node;
        this.reconnector = new Reconnector<>(client, "subscription to notices on Redis", this);
        this.heartbeat = new Heartbeat<>(
                client, reconnector, connection -> connection.async().ping().toCompletableFuture(), node::timeout);
    }

    /** Starts to subscribe. The future ends with the first attempt. */
    CompletableFuture<?> start() {
        topology.onNewPrimaries(this::leaveFormerPrimary);
        reconnector.start();
        client.schedule(this::beat, HEARTBEAT);
        return reconnector.current();
    }

    Optional<Health.Problem> problem() {
        return Futures.whyNotReady(reconnector.current(), "Redis has not answered the subscription yet")
                .map(why -> new Health.Problem(Health.Kind.NOTICES_LOST, why));
    }

    @Override
    public CompletableFuture<StatefulRedisPubSubConnection<byte[], byte[]>> connect() {
        return topology.anyPrimary()
                .thenComposeAsync(
                        primary -> {
                            server = primary;
                            return client.connectPubSub(primary.uri());
                        },
                        client);
    }

    @Override
    public CompletableFuture<StatefulRedisPubSubConnection<byte[], byte[]>> prepare(
            StatefulRedisPubSubConnection<byte[], byte[]> connection) {
        connection.addListener(new RedisPubSubAdapter<>() {
            @Override
            public void message(byte[] name, byte[] notice) {
                channel.deliver(notice, node.listener());
            }
        });
        return connection
                .async()
                .subscribe(channel.name())
                .toCompletableFuture()
                .thenApply(done -> connection);
    }

    @Override
    public void changed(boolean up) {
        node.listener().subscribed(up);
        client.execute(this::leaveFormerPrimary);
    }

    /** A deposed primary may stay up, and hear nothing of what is published on its successor. */
    private void leaveFormerPrimary() {
        if (server != null && reconnector.isUp() && !topology.isPrimary(server)) {
            reconnector.replace(reconnector.current(), new SeawallException("Its server is no longer a primary"));
        }
    }

    private void beat() {
        client.schedule(this::beat, HEARTBEAT);
        if (reconnector.isUp()) {
            heartbeat.beat(() -> {});
        }
    }
}
