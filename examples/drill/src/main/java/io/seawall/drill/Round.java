package io.seawall.drill;

import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** One row of the table: a name, and how to start each node. */
record Round(String name, Function<Node.Fleet, Node> newNode) {

    static List<Round> all() {
        return List.of(
                new Round("cache-aside", CacheAsideNode::new),
                strategy("plain"),
                strategy("mutex"),
                strategy("logical"),
                strategy("refresh-ahead"),
                seawall("auto", Map.of()));
    }

    /** Returns a round on Seawall with these settings on top of the sale's TTLs. */
    static Round seawall(String name, Map<String, String> settings) {
        return new Round(name, fleet -> new SeawallNode(fleet, settings));
    }

    private static Round strategy(String strategy) {
        // Jitter lengthens a TTL, which would spare a strategy expiries that cache-aside has to face.
        return seawall(strategy, Map.of("defaults.strategy", strategy, "caches.sale.jitter", "0%"));
    }
}
