package io.seawall.testing.plans;

import io.seawall.SeawallCache;
import io.seawall.internal.fleet.RegistryWatcher;
import io.seawall.testing.fixture.Backend;
import io.seawall.testing.fixture.Fleet;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;

/** Nodes on a manual clock whose background loads run at once, and an origin that counts the loads of each key. */
abstract class Scene {
    @AutoClose
    final Fleet fleet = Fleet.on(Backend.MEMORY).set("defaults.ttl", "100s").set("defaults.jitter", "0");

    @AutoClose
    final Warnings warnings = new Warnings();

    final Map<String, Integer> loads = new ConcurrentHashMap<>();

    /** Gives a1 at the first load of a, then a2. Keys that start with "bad" fail. */
    String load(String key) {
        int number = loads.merge(key, 1, Integer::sum);
        if (key.startsWith("bad")) {
            throw new IllegalStateException("No " + key);
        }
        return key + number;
    }

    Map<String, String> loadAll(Set<String> keys) {
        return keys.stream().collect(Collectors.toMap(key -> key, this::load));
    }

    Fleet.Node node() {
        return node(Map.of());
    }

    Fleet.Node node(Map<String, ?> own) {
        return fleet.node(builder -> builder.executor(Runnable::run).settings(own));
    }

    SeawallCache<String, String> cacheOn(Fleet.Node node) {
        return node.cache(this::load);
    }

    SeawallCache<String, String> bulkCacheOn(Fleet.Node node) {
        return node.seawall()
                .cache(Fleet.CACHE, String.class, String.class)
                .bulkLoader(this::loadAll)
                .build();
    }

    static Instant storeTime(Fleet.Node node) {
        return node.link().registry().read(RegistryWatcher.SECTION).join().time();
    }

    static List<String> keys(int count) {
        return IntStream.range(0, count).mapToObj(number -> "k" + number + "-").toList();
    }
}
