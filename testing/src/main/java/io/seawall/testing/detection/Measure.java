package io.seawall.testing.detection;

import com.sun.management.ThreadMXBean;
import io.seawall.SeawallCache;
import io.seawall.testing.RedisCluster;
import io.seawall.testing.RedisServer;
import io.seawall.testing.fixture.DetectionSimulation;
import io.seawall.testing.load.Request;
import io.seawall.testing.load.TraceReader;
import io.seawall.testing.load.ZipfKeys;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Prints the figures in {@code docs/sizing.md}. */
public final class Measure {
    private static final int[] FLEETS = {4, 32};
    private static final int CROWDS = 100;
    private static final int CROWD_KEY = 10_000_000;
    private static final Pattern CPU_SECONDS = Pattern.compile("used_cpu_(?:sys|user):([\\d.]+)");

    private Measure() {}

    public static void main(String[] args) {
        switch (args.length == 0 ? "" : args[0]) {
            case "accuracy" -> accuracy(args);
            case "delay" -> delay();
            case "commands" -> commands(args.length > 1 && args[1].equals("cluster"));
            case "many" -> manyHotKeys();
            case "heap" -> heap();
            default -> {
                System.err.println("Choose one: accuracy [TRACE], delay, commands [cluster], many, heap");
                System.exit(2);
            }
        }
    }

    private static void accuracy(String[] args) {
        if (args.length > 1) {
            List<Request> requests = new ArrayList<>(TraceReader.read(Path.of(args[1]), Duration.ofMinutes(2)));
            for (int i = 0; i < 10; i++) {
                int key = CROWD_KEY + i;
                Duration from = Duration.ofSeconds(10L * i);
                requests.addAll(Request.steady(80 + 10 * i * i, from, from.plusSeconds(20), () -> key));
            }
            requests.sort(Comparator.comparingLong(Request::dueNanos));
            compare("trace with crowds", requests);
        }
        for (int rate : new int[] {5_000, 30_000}) {
            compare("Zipf at " + rate + "/s", Request.steady(rate, Duration.ZERO, Duration.ofSeconds(30), zipf()));
        }
    }

    private static void compare(String traffic, List<Request> requests) {
        for (int size : FLEETS) {
            try (DetectionSimulation fleet = new DetectionSimulation(size)) {
                System.out.printf("%s, %d nodes: %s%n", traffic, size, fleet.play(requests));
            }
        }
    }

    private static void delay() {
        for (int rate : new int[] {20_000, 1_000, 300, 100}) {
            for (int size : FLEETS) {
                try (DetectionSimulation fleet = new DetectionSimulation(size)) {
                    IntSupplier others = zipf();
                    List<Long> millis = IntStream.range(0, CROWDS)
                            .mapToObj(i -> fleet.delayOfCrowd(CROWD_KEY + i, rate, others, 5_000)
                                    .toMillis())
                            .sorted()
                            .toList();
                    System.out.printf(
                            "crowd of %d/s, %d nodes: p50 %d ms, p99 %d ms, longest %d ms%n",
                            rate,
                            size,
                            millis.get(CROWDS / 2),
                            millis.get(CROWDS * 99 / 100 - 1),
                            millis.get(CROWDS - 1));
                }
            }
        }
    }

    private static void commands(boolean clustered) {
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

    private static void manyHotKeys() {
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

    private static void heap() {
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

    private static long heapUsed() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    private static IntSupplier zipf() {
        return new ZipfKeys(100_000, 1.0, 7);
    }
}
