package io.seawall.testing.chaos;

/** The ways to run Redis. */
enum Setup {
    STANDALONE,
    SENTINEL,
    CLUSTER;

    Deployment start() {
        return switch (this) {
            case STANDALONE -> new Standalone();
            case SENTINEL -> new Sentinel();
            case CLUSTER -> new Cluster();
        };
    }
}
