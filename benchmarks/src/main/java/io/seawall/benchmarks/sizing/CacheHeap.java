package io.seawall.benchmarks.sizing;

import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.redis.RedisStore;
import io.seawall.testing.RedisServer;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Prints what caches and their local copies take on the heap, for {@code docs/sizing.md}. */
public final class CacheHeap {
    private static final int IDLE_CACHES = 1_000;
    private static final int BUSY_CACHES = 4;
    private static final int BOUND = 32 << 20;

    private CacheHeap() {}

    public static void print() {
        idleCaches();
        outage(20, 80_000);
        outage(50_000, 4_000);
    }

    private static void idleCaches() {
        try (RedisServer server = RedisServer.start();
                Seawall node = nodeOn(server)) {
            cache(node, "first", 20).get(0);
            long before = DetectionCost.heapUsed();
            for (int number = 0; number < IDLE_CACHES; number++) {
                SeawallCache<Integer, String> cache = cache(node, "c" + number, 20);
                cache.invalidate(0);
                cache.get(0);
            }
            System.out.printf("an idle cache: %.1f KB%n", (DetectionCost.heapUsed() - before) / 1024.0 / IDLE_CACHES);
        }
    }

    private static void outage(int valueLength, int keys) {
        RedisServer server = RedisServer.start();
        Seawall node;
        try (server) {
            node = nodeOn(server);
        }
        try (node) {
            List<SeawallCache<Integer, String>> caches = IntStream.range(0, BUSY_CACHES)
                    .mapToObj(number -> cache(node, "c" + number, valueLength))
                    .toList();
            for (int key = 0; key < keys; key++) {
                caches.get(key % BUSY_CACHES).get(key);
            }
            long copies = caches.stream()
                    .mapToLong(cache -> cache.stats().localCopies())
                    .sum();
            long full = DetectionCost.heapUsed();
            node.reconfigure(Map.of("local-memory", "1B"));
            System.out.printf(
                    "an outage, values of %d characters: %d copies take %.1f MB under a bound of %d MB%n",
                    valueLength, copies, (full - DetectionCost.heapUsed()) / 1024.0 / 1024, BOUND >> 20);
        }
    }

    /** The long lag keeps copies from ending by age, so only the bound removes them. */
    private static Seawall nodeOn(RedisServer server) {
        return Seawall.builder()
                .store(RedisStore.connect(server.uri()))
                .settings(Map.of("namespace", "heap", "local-memory", BOUND + "B", "defaults.max-lag", "5m"))
                .build();
    }

    private static SeawallCache<Integer, String> cache(Seawall node, String name, int valueLength) {
        return node.cache(name, Integer.class, String.class).build(key -> "x".repeat(valueLength));
    }
}
