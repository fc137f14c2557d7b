package io.seawall.benchmarks.values;

import io.seawall.Codec;
import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.benchmarks.peers.SeawallNode;
import io.seawall.benchmarks.peers.Setup;
import io.seawall.benchmarks.report.Table;
import io.seawall.redis.RedisStore;
import io.seawall.testing.RedisServer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;

/** What compression saves and costs, and how values of many megabytes affect the reads of small ones. */
public final class LargeValues {
    private static final int TURNS = 3_000;
    private static final int TRANSFERS = 10;
    private static final int MEGABYTES = 32;
    private static final Duration LONGEST_RUN = Duration.ofMinutes(1);

    private LargeValues() {}

    public static String run() {
        try (RedisServer redis = RedisServer.start()) {
            Table sizes = new Table(
                    "Compression: plain / compressed", "Value", "Bytes in Redis", "Share", "Redis hit, µs", "put, µs");
            compare(sizes, redis, "a product's page", Listing.class, Listing.of(42));
            compare(sizes, redis, "its prose alone", String.class, Listing.prose());
            return sizes + "\n" + besideLargeValues(redis);
        }
    }

    private static <V> void compare(Table table, RedisServer redis, String name, Class<V> type, V value) {
        Setup<V> plainSetup = Setup.of(redis.port(), type, key -> value).with(Setup.Copies.NONE);
        Setup<V> setup = Setup.of(redis.port(), type, key -> value).with(Setup.Copies.NONE);
        try (SeawallNode<V> plain = new SeawallNode<>(plainSetup, Map.of("defaults.compression-threshold", "512MB"));
                SeawallNode<V> compressed = new SeawallNode<>(setup, Map.of("defaults.compression-threshold", "1KB"))) {
            String puts = medians(
                    () -> plain.cache().put(1L, value), () -> compressed.cache().put(1L, value));
            String hits = medians(() -> plain.get(1L), () -> compressed.get(1L));
            long plainSize = redis.commands().strlen(plainSetup.namespace() + ":sw1:item:1");
            long size = redis.commands().strlen(setup.namespace() + ":sw1:item:1");
            table.add(name, Table.pair(plainSize, size), (double) size / plainSize, hits, puts);
        }
    }

    private static Table besideLargeValues(RedisServer redis) {
        Table table = new Table(
                "Small reads while the node moves values of " + MEGABYTES + " MB, with the default redis.timeout",
                "Meanwhile",
                "Each, ms",
                "Small read: median, ms",
                "99%, ms",
                "Longest, ms",
                "Redis errors");
        byte[] noise = new byte[MEGABYTES << 20];
        new Random(1).nextBytes(noise);
        try (Seawall node = Seawall.builder()
                .store(RedisStore.connect(redis.uri()))
                .settings(Map.of("namespace", "large", "defaults.local", "none"))
                .build()) {
            SeawallCache<Long, String> small =
                    node.cache("small", Long.class, String.class).build(key -> "tea");
            SeawallCache<Long, byte[]> large = node.cache("large", Long.class, byte[].class)
                    .codec(new Unchanged())
                    .build(key -> noise);
            LongStream.range(0, 5 * TURNS).forEach(warmUp -> small.get(1L));
            addRow(table, "nothing", small, large, () -> LockSupport.parkNanos(100_000_000));
            addRow(table, "put", small, large, () -> large.put(1L, noise));
            addRow(table, "get", small, large, () -> large.get(1L));
        }
        return table;
    }

    private static void addRow(
            Table table, String name, SeawallCache<Long, ?> small, SeawallCache<Long, ?> large, Runnable transfer) {
        long errorsBefore = small.stats().storeFailures() + large.stats().storeFailures();
        long start = System.nanoTime();
        CompletableFuture<Void> transfers = CompletableFuture.runAsync(
                () -> LongStream.range(0, TRANSFERS).forEach(each -> transfer.run()), task -> new Thread(task).start());
        LongStream.Builder reads = LongStream.builder();
        do {
            reads.add(nanosOf(() -> small.get(1L)));
        } while (!transfers.isDone() && System.nanoTime() - start < LONGEST_RUN.toNanos());
        transfers.join();
        Duration each = Duration.ofNanos((System.nanoTime() - start) / TRANSFERS);
        long[] sorted = reads.build().sorted().toArray();
        table.add(
                name,
                each,
                Duration.ofNanos(sorted[sorted.length / 2]),
                Duration.ofNanos(sorted[(int) (sorted.length * 0.99)]),
                Duration.ofNanos(sorted[sorted.length - 1]),
                small.stats().storeFailures() + large.stats().storeFailures() - errorsBefore);
    }

    /** Makes two calls in turn, and returns the median microseconds of each. As many turns before that warm up. */
    private static String medians(Runnable first, Runnable second) {
        long[] ofFirst = new long[TURNS];
        long[] ofSecond = new long[TURNS];
        for (int turn = 0; turn < 2 * TURNS; turn++) {
            ofFirst[turn % TURNS] = nanosOf(first);
            ofSecond[turn % TURNS] = nanosOf(second);
        }
        Arrays.sort(ofFirst);
        Arrays.sort(ofSecond);
        return Table.pair(ofFirst[TURNS / 2] / 1e3, ofSecond[TURNS / 2] / 1e3);
    }

    private static long nanosOf(Runnable call) {
        long start = System.nanoTime();
        call.run();
        return System.nanoTime() - start;
    }

    private static final class Unchanged implements Codec<byte[]> {
        @Override
        public byte[] encode(byte[] value) {
            return value;
        }

        @Override
        public byte[] decode(byte[] bytes) {
            return bytes;
        }
    }
}
