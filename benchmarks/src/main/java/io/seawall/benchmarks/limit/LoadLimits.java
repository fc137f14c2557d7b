package io.seawall.benchmarks.limit;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import io.seawall.benchmarks.peers.SeawallNode;
import io.seawall.benchmarks.peers.Setup;
import io.seawall.benchmarks.report.Table;
import io.seawall.testing.RedisServer;
import io.seawall.testing.load.LoadGenerator;
import io.seawall.testing.load.Request;
import io.seawall.testing.load.Traffic;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** One node with {@code max-loads: auto}, in front of a healthy database and of one that slows. */
public final class LoadLimits {
    private static final int REQUEST_THREADS = 200;
    private static final int POOL = 10;
    private static final int BATCH = 10_000;
    private static final long HOT_KEY = 0;

    private final RedisServer redis;
    private final AtomicLong keys = new AtomicLong(HOT_KEY);
    private final Table reads =
            new Table("One node with max-loads: auto", "Traffic", "Reads", "Errors", "p99 ms", "Limit at the end");

    private LoadLimits(RedisServer redis) {
        this.redis = redis;
    }

    public static String run() throws InterruptedException {
        try (RedisServer redis = RedisServer.start()) {
            LoadLimits limits = new LoadLimits(redis);
            limits.warmUp();
            limits.hitsBesideSlowMisses();
            limits.burst();
            limits.batchJob();
            limits.asynchronousBatchJob();
            limits.healthyService();
            return limits.reads + "\n" + limits.poolThatSlows();
        }
    }

    private void warmUp() throws InterruptedException {
        try (SeawallNode<String> node = nodeOn(new PooledDatabase(POOL, ZERO))) {
            play(REQUEST_THREADS, hits(node, 1_000, ofSeconds(5)), misses(node, steady(2_000, ofSeconds(5))));
        }
    }

    private void hitsBesideSlowMisses() throws InterruptedException {
        PooledDatabase database = new PooledDatabase(POOL, ofMillis(5));
        try (SeawallNode<String> node = nodeOn(database)) {
            play(REQUEST_THREADS, hits(node, 900, ofSeconds(3)), misses(node, steady(100, ofSeconds(3))));
            database.setQueryTime(ofSeconds(1));
            Traffic hits = hits(node, 900, ofSeconds(15));
            Traffic misses = misses(node, steady(100, ofSeconds(15)));
            play(REQUEST_THREADS, hits, misses);
            addRow("1 s queries: the hits", hits, node);
            addRow("1 s queries: the misses", misses, node);
        }
    }

    private void burst() throws InterruptedException {
        try (SeawallNode<String> node = nodeOn(new PooledDatabase(POOL, ofMillis(20)))) {
            play(REQUEST_THREADS, hits(node, 1_000, ofSeconds(2)));
            Traffic burst = misses(node, atOnce(1_000));
            play(REQUEST_THREADS, burst, hits(node, 1_000, ofSeconds(2)));
            addRow("A burst of misses among hits", burst, node);
        }
    }

    private void batchJob() throws InterruptedException {
        try (SeawallNode<String> node = nodeOn(new PooledDatabase(POOL, ofMillis(5)))) {
            Traffic batch = misses(node, atOnce(BATCH));
            play(REQUEST_THREADS, batch);
            addRow("A batch job, get", batch, node);
        }
    }

    private void asynchronousBatchJob() {
        try (SeawallNode<String> node = nodeOn(new PooledDatabase(POOL, ofMillis(5)))) {
            long start = System.nanoTime();
            AtomicLong errors = new AtomicLong();
            List<CompletableFuture<Duration>> batch = Stream.generate(() -> node.cache()
                            .getAsync(keys.incrementAndGet())
                            .handle((value, failure) -> {
                                errors.addAndGet(failure == null ? 0 : 1);
                                return Duration.ofNanos(System.nanoTime() - start);
                            }))
                    .limit(BATCH)
                    .toList();
            List<Duration> times =
                    batch.stream().map(CompletableFuture::join).sorted().toList();
            reads.add("A batch job, getAsync", BATCH, errors.get(), times.get(BATCH * 99 / 100), limitOf(node));
        }
    }

    private void healthyService() throws InterruptedException {
        try (SeawallNode<String> node = nodeOn(new PooledDatabase(Integer.MAX_VALUE, ofMillis(200)))) {
            Traffic misses = misses(node, steady(1_000, ofSeconds(15)));
            play(1_000, misses);
            addRow("A 200 ms service", misses, node);
        }
    }

    private Table poolThatSlows() throws InterruptedException {
        Table table = new Table(
                "100 threads miss without a pause, on a pool of 10 that slows tenfold and recovers",
                "Second",
                "Query ms",
                "Limit",
                "Loads",
                "Errors");
        PooledDatabase database = new PooledDatabase(POOL, ofMillis(20));
        try (SeawallNode<String> node = nodeOn(database);
                LoadGenerator threads = new LoadGenerator(100, ofSeconds(60))) {
            Traffic misses = misses(node, atOnce(BATCH));
            Thread traffic = new Thread(() -> playUntilStopped(threads, misses), "traffic");
            traffic.start();
            long start = System.nanoTime();
            for (int second = 1; second <= 12; second++) {
                Duration queryTime = ofMillis(second > 3 && second <= 9 ? 200 : 20);
                database.setQueryTime(queryTime);
                long loads = node.cache().stats().loads();
                long errors = misses.failed();
                TimeUnit.NANOSECONDS.sleep(start + ofSeconds(second).toNanos() - System.nanoTime());
                table.add(
                        second,
                        queryTime.toMillis(),
                        limitOf(node),
                        node.cache().stats().loads() - loads,
                        misses.failed() - errors);
            }
            traffic.interrupt();
            traffic.join();
        }
        return table;
    }

    private static void playUntilStopped(LoadGenerator threads, Traffic traffic) {
        try {
            threads.play(List.of(traffic), () -> {});
        } catch (InterruptedException stopped) {
            threads.stop();
        }
    }

    private SeawallNode<String> nodeOn(PooledDatabase database) {
        return new SeawallNode<>(Setup.of(redis.port(), String.class, database), Map.of());
    }

    private static Traffic hits(SeawallNode<String> node, int perSecond, Duration length) {
        return new Traffic(steady(perSecond, length), request -> node.get(HOT_KEY));
    }

    private Traffic misses(SeawallNode<String> node, List<Request> schedule) {
        return new Traffic(schedule, request -> node.get(keys.incrementAndGet()));
    }

    private static List<Request> steady(int perSecond, Duration length) {
        return Request.steady(perSecond, ZERO, length, () -> 0);
    }

    private static List<Request> atOnce(int count) {
        return Collections.nCopies(count, new Request(0, 0, false));
    }

    private static void play(int threads, Traffic... traffic) throws InterruptedException {
        try (LoadGenerator load = new LoadGenerator(threads, Duration.ofMinutes(2))) {
            load.play(List.of(traffic), () -> {});
        }
    }

    private void addRow(String label, Traffic traffic, SeawallNode<String> node) {
        reads.add(label, traffic.completed(), traffic.failed(), traffic.percentile(99), limitOf(node));
    }

    private static int limitOf(SeawallNode<String> node) {
        return node.cache().stats().loadLimit();
    }
}
