package io.seawall.benchmarks.peers;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.TimeoutOptions;
import java.time.Duration;

/** Makes the client of a contender that takes one. */
final class Lettuce {
    private Lettuce() {}

    static ClientOptions options(Setup<?> setup) {
        return ClientOptions.builder()
                .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
                .timeoutOptions(TimeoutOptions.enabled(setup.timeout()))
                .build();
    }

    static RedisClient client(Setup<?> setup) {
        RedisClient client = RedisClient.create(RedisURI.create(setup.uri()));
        client.setOptions(options(setup));
        return client;
    }

    static void close(RedisClient client) {
        client.shutdown(Duration.ZERO, Duration.ofSeconds(2));
    }
}
