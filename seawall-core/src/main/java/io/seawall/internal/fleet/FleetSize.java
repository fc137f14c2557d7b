package io.seawall.internal.fleet;

import io.seawall.spi.FleetRegistry;

/** About how many nodes the fleet has, by their reports. Nodes use it to share out work; no result depends on it. */
public final class FleetSize {
    /** The section with one report for each node. */
    public static final String SECTION = "nodes";

    private volatile int nodes;

    /** Returns zero while no report has been seen. */
    public int nodes() {
        return nodes;
    }

    void update(FleetRegistry registry) {
        registry.size(SECTION).thenAccept(size -> nodes = size);
    }
}
