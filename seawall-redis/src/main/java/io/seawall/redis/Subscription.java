package io.seawall.redis;

import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.seawall.spi.Notices;
import java.util.concurrent.CompletableFuture;

/** Keeps a node subscribed to its namespace's notices, and tells it whether it is. */
final class Subscription implements Reconnector.Steps<StatefulRedisPubSubConnection<byte[], byte[]>, Void> {

    private final Client client;
    private final Topology topology;
    private final NoticeChannel channel;
    private final Notices listener;

    Subscription(Client client, Topology topology, NoticeChannel channel, Notices listener) {
        this.client = client;
        this.topology = topology;
        this.channel = channel;
        this.listener = listener;
    }

    /** Starts to subscribe. The future ends with the first attempt. */
    CompletableFuture<Void> start() {
        Reconnector<?, Void> reconnector = new Reconnector<>(client, "subscription to notices on Redis", this);
        reconnector.start();
        return reconnector.current();
    }

    @Override
    public CompletableFuture<StatefulRedisPubSubConnection<byte[], byte[]>> connect() {
        return client.connectPubSub(topology.anyUri());
    }

    @Override
    public CompletableFuture<Void> prepare(StatefulRedisPubSubConnection<byte[], byte[]> connection) {
        connection.addListener(new RedisPubSubAdapter<>() {
            @Override
            public void message(byte[] name, byte[] notice) {
                channel.deliver(notice, listener);
            }
        });
        return connection.async().subscribe(channel.name()).toCompletableFuture();
    }

    @Override
    public void changed(boolean up) {
        listener.subscribed(up);
    }
}
