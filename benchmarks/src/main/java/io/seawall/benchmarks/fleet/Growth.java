package io.seawall.benchmarks.fleet;

import io.seawall.benchmarks.peers.Contender;
import io.seawall.benchmarks.report.Table;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;

/** What more nodes, more keys and larger values cost. */
public final class Growth {
    private Growth() {}

    public static Table nodes() {
        Table table = new Table(
                "Seawall: 1,000 callers on one cold key",
                "Nodes",
                "Loads",
                "Redis commands",
                "Last caller, ms after the load",
                "Heap for each node, MB");
        for (int size : List.of(4, 16, 64)) {
            long heapBefore = heap();
            try (Fleet fleet = new Fleet(Contender.SEAWALL, size, SlowDatabase.usual(), null, setup -> setup)) {
                double heapEach = (heap() - heapBefore) / 1e6 / size;
                long last = LongStream.of(fleet.stampede(1_000, 1)).max().orElseThrow();
                table.add(
                        size,
                        fleet.database.loads(),
                        fleet.commands(),
                        Duration.ofNanos(last - fleet.database.firstLoadEnded(1)),
                        heapEach);
            }
        }
        return table;
    }

    public static Table keys() {
        Table table = new Table(
                "Each key is read once by each of four nodes, by one thread",
                "Contender",
                "Keys",
                "Value bytes",
                "Loads for each key",
                "µs for each key",
                "Heap kept, MB",
                "Redis bytes for each key");
        for (Contender contender : List.of(Contender.LETTUCE, Contender.SEAWALL)) {
            fill(table, contender, 3_000, 200);
            fill(table, contender, 30_000, 200);
            fill(table, contender, 3_000, 2_000);
        }
        return table;
    }

    private static void fill(Table table, Contender contender, int keys, int valueSize) {
        try (Fleet fleet = new Fleet(
                contender, Fleet.USUAL_SIZE, new SlowDatabase(Duration.ZERO, valueSize), null, setup -> setup)) {
            long heapBefore = heap();
            long start = System.nanoTime();
            for (long key = 0; key < keys; key++) {
                for (int node = 0; node < Fleet.USUAL_SIZE; node++) {
                    fleet.next().get(key);
                }
            }
            double micros = (System.nanoTime() - start) / 1e3 / keys;
            fleet.database.forgetKeys();
            String last = fleet.redis.commands().keys("*item:" + (keys - 1)).get(0);
            table.add(
                    contender.label(),
                    keys,
                    valueSize,
                    (double) fleet.database.loads() / keys,
                    micros,
                    Math.max(0, heap() - heapBefore) / 1e6,
                    fleet.redis.commands().memoryUsage(last));
        }
    }

    private static long heap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
