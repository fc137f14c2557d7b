package io.seawall.testing.chaos;

import io.seawall.testing.RedisServer;
import java.util.List;

/** The ways to run Redis. */
enum Setup {
    STANDALONE,
    SENTINEL,
    CLUSTER;

    Deployment start(boolean tracking) {
        List<String> args = tracking ? List.of() : RedisServer.WITHOUT_TRACKING;
        return switch (this) {
            case STANDALONE -> new Standalone(args);
            case SENTINEL -> new Sentinel(args);
            case CLUSTER -> new Cluster(args);
        };
    }
}
