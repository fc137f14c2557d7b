package io.seawall.benchmarks.outage;

import io.seawall.Loader;
import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.redis.RedisStore;
import io.seawall.testing.RedisServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A Redis process and the nodes on it. */
final class RedisFleet implements AutoCloseable {
    final RedisServer redis = RedisServer.start();
    private final List<Seawall> nodes = new ArrayList<>();

    static Seawall node(String uri, Map<String, String> settings) {
        return Seawall.builder()
                .store(RedisStore.connect(uri))
                .settings(Map.of("namespace", "outage"))
                .settings(settings)
                .build();
    }

    static SeawallCache<Integer, String> cacheOn(Seawall node, Loader<Integer, String> loader) {
        return node.cache("items", Integer.class, String.class).build(loader);
    }

    /** Starts a node that closes with the fleet, and returns its cache. */
    SeawallCache<Integer, String> cache(Map<String, String> settings, Loader<Integer, String> loader) {
        Seawall node = node(redis.uri(), settings);
        nodes.add(node);
        return cacheOn(node, loader);
    }

    boolean isDegraded() {
        return nodes.stream().anyMatch(node -> node.health().isDegraded());
    }

    @Override
    public void close() {
        nodes.forEach(Seawall::close);
        redis.close();
    }
}
