package io.seawall.benchmarks.outage;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.seawall.Loader;
import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.testing.FaultProxy;
import io.seawall.testing.FaultProxy.Direction;
import io.seawall.testing.ProxiedConnection;
import io.seawall.testing.load.LoadGenerator;
import io.seawall.testing.load.Request;
import io.seawall.testing.load.Traffic;
import io.seawall.testing.load.ZipfKeys;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/** Prints the figures in {@code docs/outages.md}. */
public final class Outages {
    private static final int NODES = 4;
    private static final int KEY = 0;
    private static final int MESSAGE_TRIALS = 10;
    private static final String VALUE = "x".repeat(100);
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private Outages() {}

    public static void lostMessage() throws InterruptedException {
        lostMessage("swallowed", connection -> connection.swallow(Direction.TO_CLIENT));
        lostMessage("closed", ProxiedConnection::cut);
    }

    /** Times how long a node serves a hot key's old value when the message of its change cannot arrive. */
    private static void lostMessage(String fault, Consumer<ProxiedConnection> disturb) throws InterruptedException {
        Map<String, String> settings = Map.of("defaults.ttl", "10s");
        AtomicInteger version = new AtomicInteger();
        Loader<Integer, String> loader = key -> "v" + version.get();
        long[] millis = new long[MESSAGE_TRIALS];
        try (RedisFleet fleet = new RedisFleet()) {
            SeawallCache<Integer, String> writer = fleet.cache(settings, loader);
            for (int trial = 0; trial < millis.length; trial++) {
                try (FaultProxy proxy = FaultProxy.to(fleet.redis.port());
                        Seawall node = RedisFleet.node(proxy.uri(), settings)) {
                    SeawallCache<Integer, String> reader = RedisFleet.cacheOn(node, loader);
                    reader.markHot(trial, PATIENCE);
                    // Each trial meets the copy at another point between two confirmations.
                    for (int read = 0; read < 20 + 40 * trial; read++) {
                        reader.get(trial);
                        Thread.sleep(1);
                    }
                    proxy.connections().forEach(disturb);
                    String changed = "v" + version.incrementAndGet();
                    writer.invalidate(trial);
                    long start = System.nanoTime();
                    long lastOld = start;
                    for (long asked = start;
                            asked - start < PATIENCE.toNanos() && !changed.equals(reader.get(trial));
                            asked = System.nanoTime()) {
                        lastOld = asked;
                        Thread.sleep(1);
                    }
                    millis[trial] = NANOSECONDS.toMillis(lastOld - start);
                }
            }
        }
        Arrays.sort(millis);
        System.out.printf("Connections %s: old value served for %s ms%n", fault, Arrays.toString(millis));
    }

    /** Freezes Redis for three seconds, this long after the hot key's second load began. */
    public static void freeze(int phaseMillis) throws InterruptedException {
        Map<String, String> settings = Map.of("defaults.ttl", "2s", "defaults.jitter", "0", "redis.timeout", "250ms");
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        try (RedisFleet fleet = new RedisFleet();
                LoadGenerator generator = new LoadGenerator(256, PATIENCE)) {
            AtomicInteger loads = new AtomicInteger();
            AtomicBoolean armed = new AtomicBoolean();
            AtomicBoolean thawed = new AtomicBoolean();
            Loader<Integer, String> loader = key -> {
                loads.incrementAndGet();
                if (armed.getAndSet(false)) {
                    timer.schedule(fleet.redis::freeze, phaseMillis, MILLISECONDS);
                    timer.schedule(
                            () -> {
                                fleet.redis.thaw();
                                thawed.set(true);
                            },
                            phaseMillis + 3_000L,
                            MILLISECONDS);
                }
                Thread.sleep(50);
                return VALUE;
            };
            List<SeawallCache<Integer, String>> caches = startNodes(fleet, settings, loader);
            generator.play(List.of(reads(caches, Duration.ofSeconds(2), () -> KEY)), () -> {});
            loads.set(0);
            Traffic traffic = reads(caches, Duration.ofSeconds(10), () -> KEY);
            generator.play(List.of(traffic), () -> armed.set(true));
            if (!thawed.get()) {
                throw new IllegalStateException("The freeze did not fit into the run; choose an earlier phase");
            }
            System.out.printf(
                    "Frozen %d ms after a reload began: %d reads, %d errors, %d over 100 ms, slowest %d ms, %d loads%n",
                    phaseMillis,
                    traffic.completed(),
                    traffic.failed(),
                    traffic.slowerThan(Duration.ofMillis(100)),
                    traffic.percentile(100).toMillis(),
                    loads.get());
        } finally {
            timer.shutdownNow();
        }
    }

    /** Kills Redis for a minute under reads and invalidations of many keys, and reports every five seconds. */
    public static void minute() throws InterruptedException {
        AtomicInteger loads = new AtomicInteger();
        AtomicInteger running = new AtomicInteger();
        AtomicInteger peak = new AtomicInteger();
        Loader<Integer, String> loader = key -> {
            loads.incrementAndGet();
            peak.accumulateAndGet(running.incrementAndGet(), Math::max);
            Thread.sleep(50);
            running.decrementAndGet();
            return VALUE;
        };
        IntSupplier keys = new ZipfKeys(10_000, 1, 1);
        Duration step = Duration.ofSeconds(5);
        try (RedisFleet fleet = new RedisFleet();
                LoadGenerator generator = new LoadGenerator(256, PATIENCE)) {
            List<SeawallCache<Integer, String>> caches = startNodes(fleet, Map.of(), loader);
            for (int second = -10; second < 75; second += 5) {
                if (second == 0) {
                    fleet.redis.kill();
                } else if (second == 60) {
                    fleet.redis.restart();
                }
                Traffic reads = reads(caches, step, keys);
                Traffic changes = new Traffic(
                        Request.steady(50, Duration.ZERO, step, keys),
                        request -> caches.get(request.key() % NODES).invalidate(request.key()));
                generator.play(List.of(reads, changes), () -> {});
                System.gc();
                System.out.printf(
                        "From %d s: %d errors, %d loads/s, %d at once, heap %.1f MB, degraded %b%n",
                        second,
                        reads.failed() + changes.failed(),
                        loads.getAndSet(0) / step.toSeconds(),
                        peak.getAndSet(0),
                        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1e6,
                        fleet.isDegraded());
            }
        }
    }

    private static List<SeawallCache<Integer, String>> startNodes(
            RedisFleet fleet, Map<String, String> settings, Loader<Integer, String> loader) {
        return Stream.generate(() -> fleet.cache(settings, loader)).limit(NODES).toList();
    }

    /** Returns a thousand reads a second, which the nodes take in turn. */
    private static Traffic reads(List<SeawallCache<Integer, String>> caches, Duration length, IntSupplier keys) {
        AtomicInteger turn = new AtomicInteger();
        return new Traffic(
                Request.steady(1_000, Duration.ZERO, length, keys),
                request -> caches.get(turn.getAndIncrement() % NODES).get(request.key()));
    }
}
