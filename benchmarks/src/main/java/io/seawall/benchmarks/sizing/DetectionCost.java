package io.seawall.benchmarks.sizing;

import com.sun.management.ThreadMXBean;
import io.seawall.SeawallCache;
import io.seawall.testing.RedisCluster;
import io.seawall.testing.RedisServer;
import io.seawall.testing.load.ZipfKeys;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Prints what hot-key detection costs in Redis and on the heap, for {@code docs/sizing.md}. */
public final class DetectionCost {
    private static final int[] FLEETS = {4, 32};
    private static final Pattern CPU_SECONDS = Pattern.compile("used_cpu_(?:sys|user):([\\d.]+)");

    private DetectionCost() {}

    public static void commands(boolean clustered) {
        if (clustered) {
            try (RedisCluster cluster = RedisCluster.start()) {
                commands(cluster.primaries());
            }
        } else {
            try (RedisServer server = RedisServer.start()) {
                commands(List.of(server));
            }
        }
    }

    private static void commands(List<RedisServer> servers) {
        for (int size : FLEETS) {
            try (SplitFleet fleet = new SplitFleet(servers.get(0).uri(), size)) {
                for (int rate : new int[] {5_000, 20_000}) {
                    IntSupplier keys = zipf();
                    drive(fleet, keys, rate, 10);
                    System.out.printf("%d nodes: %s%n", size, cost(servers, fleet, keys, rate, 10));
                }
            }
        }
    }

    public static void manyHotKeys() {
        try (RedisServer server = RedisServer.start();
                SplitFleet fleet = new SplitFleet(server.uri(), 4)) {
            // Ten thousand keys at the default threshold would take half a million reads a second.
            fleet.nodes.forEach(node -> node.reconfigure(Map.of("defaults.hot.threshold", "8")));
            AtomicInteger cooled = new AtomicInteger();
            fleet.nodes.get(0).addHotKeyListener(change -> cooled.addAndGet(change.isHot() ? 0 : 1));
            Random random = new Random(2);
            IntSupplier keys = () -> random.nextInt(10_000);
            drive(fleet, keys, 20_000, 15);
            System.out.println(cost(List.of(server), fleet, keys, 20_000, 20));
            SeawallCache<Integer, String> cache = fleet.caches.get(0);
            System.out.printf(
                    "%d keys hot, %d cooled%n",
                    IntStream.range(0, 10_000).filter(cache::isHot).count(), cooled.get());
        }
    }

    public static void heap() {
        try (RedisServer server = RedisServer.start();
                SplitFleet fleet = new SplitFleet(server.uri(), 1)) {
            SeawallCache<Integer, String> cache = fleet.caches.get(0);
            System.out.printf("local hit: %.4f bytes%n", bytesPerLocalHit(cache));
            long before = heapUsed();
            for (int key = 1; key <= 10_000_000; key++) {
                cache.get(key);
                if (key % 10_000 == 0) {
                    fleet.forgetEntries();
                }
                if (key == 1_000_000 || key == 10_000_000) {
                    System.out.printf("%d keys: %.1f MB more heap%n", key, (heapUsed() - before) / 1e6);
                }
            }
        }
    }

    private static double bytesPerLocalHit(SeawallCache<Integer, String> cache) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int hits = 10_000_000;
        long before = 0;
        for (int i = -hits; i < hits; i++) {
            before = i == 0 ? threads.getCurrentThreadAllocatedBytes() : before;
            cache.get(0);
        }
        return (double) (threads.getCurrentThreadAllocatedBytes() - before) / hits;
    }

    private static String cost(List<RedisServer> servers, SplitFleet fleet, IntSupplier keys, int rate, int seconds) {
        long commands = -commandsOf(servers);
        long micros = -microsOf(servers);
        long reads = drive(fleet, keys, rate, seconds);
        commands += commandsOf(servers);
        micros += microsOf(servers);
        return String.format(
                "%d reads/s, %d commands/s (%.1f%% of reads), %d ms of Redis CPU a second",
                reads / seconds, commands / seconds, 100.0 * commands / reads, micros / 1_000 / seconds);
    }

    /** Reads on random nodes, at a rate or as fast as this thread can, and returns how many it made. */
    private static long drive(SplitFleet fleet, IntSupplier keys, int rate, int seconds) {
        Random random = new Random();
        long start = System.nanoTime();
        long reads = 0;
        for (double elapsed = 0; elapsed < seconds; elapsed = (System.nanoTime() - start) / 1e9) {
            if (reads < elapsed * rate) {
                fleet.caches.get(random.nextInt(fleet.caches.size())).get(keys.getAsInt());
                reads++;
            } else {
                LockSupport.parkNanos(1_000_000);
            }
        }
        return reads;
    }

    private static long commandsOf(List<RedisServer> servers) {
        return servers.stream().mapToLong(RedisServer::commandCount).sum();
    }

    private static long microsOf(List<RedisServer> servers) {
        return servers.stream()
                .flatMap(server ->
                        CPU_SECONDS.matcher(server.commands().info("cpu")).results())
                .mapToLong(found -> Math.round(Double.parseDouble(found.group(1)) * 1e6))
                .sum();
    }

    static long heapUsed() {
        // The serial collector leaves some dead objects in place, except in every fourth full collection.
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 4; round++) {
            System.gc();
            least = Math.min(
                    least,
                    ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
        }
        return least;
    }

    static IntSupplier zipf() {
        return new ZipfKeys(100_000, 1.0, 7);
    }
}
