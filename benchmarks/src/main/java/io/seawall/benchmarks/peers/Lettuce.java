package io.seawall.benchmarks.peers;

import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.channel.Channel;
import io.netty.handler.flush.FlushConsolidationHandler;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Makes the client of a contender that takes one. */
final class Lettuce {
    private Lettuce() {}

    static ClientOptions options(Setup<?> setup) {
        return ClientOptions.builder()
                .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
                .timeoutOptions(TimeoutOptions.enabled(setup.timeout()))
                .build();
    }

    /** Shares system calls between commands, as Seawall's own client does. */
    static ClientResources resources() {
        return ClientResources.builder()
                .nettyCustomizer(new NettyCustomizer() {
                    @Override
                    public void afterChannelInitialized(Channel channel) {
                        channel.pipeline().addFirst(new FlushConsolidationHandler(256, true));
                    }
                })
                .build();
    }

    static void close(ClientResources resources) {
        resources.shutdown(0, 2, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    static AbstractRedisClient client(Setup<?> setup) {
        if (setup.cluster()) {
            RedisClusterClient client = RedisClusterClient.create(resources(), RedisURI.create(setup.uri()));
            // A cluster's connections open on first use, so it must not reject commands while they are closed.
            client.setOptions(ClusterClientOptions.builder()
                    .timeoutOptions(TimeoutOptions.enabled(setup.timeout()))
                    .build());
            return client;
        }
        RedisClient client = RedisClient.create(resources(), RedisURI.create(setup.uri()));
        client.setOptions(options(setup));
        return client;
    }

    static void close(AbstractRedisClient client) {
        client.shutdown(Duration.ZERO, Duration.ofSeconds(2));
        close(client.getResources());
    }
}
