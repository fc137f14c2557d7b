package io.seawall.benchmarks.changes;

import io.seawall.CacheBuilder;
import io.seawall.SeawallCache;
import io.seawall.benchmarks.peers.SeawallNode;
import io.seawall.benchmarks.report.Table;
import io.seawall.testing.Polling;
import io.seawall.testing.RedisServer;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;

/** What a filter of existing keys costs, and how many ids that do not exist get past it. */
public final class AbsentKeys {
    private static final int ABSENT_IDS = 100_000;

    private AbsentKeys() {}

    public static Table run() {
        Table table = new Table(
                "100,000 random ids that do not exist",
                "Rows",
                "Filter, MB",
                "Build, ms",
                "Ids loaded",
                "Redis grew by, MB");
        measure(table, 1_000_000, false);
        measure(table, 1_000_000, true);
        measure(table, 10_000_000, true);
        return table;
    }

    private static void measure(Table table, int rows, boolean filter) {
        long[] absent =
                new SplittableRandom(1).longs(ABSENT_IDS, rows, Long.MAX_VALUE).toArray();
        try (RedisServer redis = RedisServer.start();
                SeawallNode<String> node = Rows.node(new Rows().on(redis))) {
            CacheBuilder<Long, String> builder = node.seawall().cache("product", Long.class, String.class);
            AtomicBoolean read = new AtomicBoolean();
            if (filter) {
                builder = builder.existingKeys(
                        () -> LongStream.range(0, rows).boxed().onClose(() -> read.set(true)));
            }
            long start = System.nanoTime();
            SeawallCache<Long, String> products = builder.build(id -> id < rows ? "product" : null);
            if (filter) {
                Polling.until(
                        "the filter",
                        () -> read.get()
                                && redis.commands().keys("*-filter-log:*").isEmpty());
            }
            Duration build = Duration.ofNanos(System.nanoTime() - start);
            long bytes = redis.commands().keys("*-filter:*").stream()
                    .mapToLong(redis.commands()::memoryUsage)
                    .sum();
            double before = Rows.usedMegabytes(redis);
            Calls.readEach(ABSENT_IDS, index -> products.get(absent[(int) index]));
            table.add(
                    rows,
                    filter ? bytes / (double) (1 << 20) : "no filter",
                    filter ? build : "",
                    products.stats().loads(),
                    Rows.usedMegabytes(redis) - before);
        }
    }
}
