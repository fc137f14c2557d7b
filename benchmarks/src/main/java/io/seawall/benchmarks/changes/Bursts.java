package io.seawall.benchmarks.changes;

import io.lettuce.core.KillArgs;
import io.seawall.Delivery;
import io.seawall.SeawallCache;
import io.seawall.benchmarks.peers.SeawallNode;
import io.seawall.benchmarks.peers.Setup;
import io.seawall.benchmarks.report.Table;
import io.seawall.testing.Polling;
import io.seawall.testing.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;

/** What a great many changes do to the entries that they do not name, and to Redis's memory. */
public final class Bursts {
    private static final int ENTRIES = 20_000;
    private static final int BATCH = 200;
    private static final int BATCHES_PER_SECOND = 100;
    private static final Duration LENGTH = Duration.ofMinutes(1);
    private static final int SECONDS_BETWEEN_DROPS = 10;
    private static final int UNCACHED_KEYS = 200_000;

    private Bursts() {}

    public static String run() {
        return withDrops() + "\n" + underMaxmemory();
    }

    /** The first key of each batch has an entry, and the keys below {@link #ENTRIES} never change. */
    private static Table withDrops() {
        Table table = new Table(
                "20,000 changes a second for a minute, with the connections dropped every 10 s",
                "Changes",
                "Drops",
                "Batches deferred",
                "Changed entries still served",
                "Other entries lost, same cache",
                "Other cache");
        Rows rows = new Rows();
        try (RedisServer redis = RedisServer.start()) {
            Setup<String> setup = rows.on(redis).withTimeout(Duration.ofMillis(500));
            try (SeawallNode<String> writer = Rows.node(setup);
                    SeawallNode<String> reader = Rows.node(setup)) {
                SeawallCache<Long, String> other = reader.seawall()
                        .cache("other", Long.class, String.class)
                        .build(rows::load);
                LongConsumer readChanged = batch -> reader.get(ENTRIES + batch * BATCH);
                Calls.readEach(ENTRIES, reader::get);
                Calls.readEach(ENTRIES, other::get);
                Calls.readEach((int) LENGTH.toSeconds() * BATCHES_PER_SECOND, readChanged);

                AtomicInteger drops = new AtomicInteger();
                AtomicInteger deferred = new AtomicInteger();
                CompletableFuture<Integer> dropping = CompletableFuture.supplyAsync(
                        () -> Calls.paced(1, LENGTH, second -> {
                            if (second % SECONDS_BETWEEN_DROPS == SECONDS_BETWEEN_DROPS / 2) {
                                redis.commands().clientKill(KillArgs.Builder.typeNormal());
                                drops.incrementAndGet();
                            }
                        }),
                        Calls::onNewThread);
                int batches = Calls.paced(BATCHES_PER_SECOND, LENGTH, batch -> {
                    if (writer.cache().invalidateAll(keys(ENTRIES + (long) batch * BATCH, BATCH))
                            == Delivery.DEFERRED) {
                        deferred.incrementAndGet();
                    }
                });
                dropping.join();
                Polling.until(
                        "the nodes to recover",
                        () -> !writer.seawall().health().isDegraded()
                                && !reader.seawall().health().isDegraded());
                table.add(
                        batches * BATCH,
                        drops,
                        deferred,
                        batches - rows.loadsToRead(batches, readChanged),
                        rows.loadsToRead(ENTRIES, reader::get),
                        rows.loadsToRead(ENTRIES, other::get));
            }
        }
        return table;
    }

    private static Table underMaxmemory() {
        Table table = new Table(
                "Invalidating 200,000 uncached keys, with 20,000 entries and a maxmemory of 16 MB",
                "Eviction policy",
                "MB before",
                "MB after",
                "Entries lost");
        for (String policy : List.of("noeviction", "volatile-lru", "allkeys-lru")) {
            Rows rows = new Rows();
            try (RedisServer redis = RedisServer.start("--maxmemory", "16mb", "--maxmemory-policy", policy);
                    SeawallNode<String> node = Rows.node(rows.on(redis))) {
                Calls.readEach(ENTRIES, node::get);
                double before = Rows.usedMegabytes(redis);
                node.cache().invalidateAll(keys(ENTRIES, UNCACHED_KEYS));
                table.add(policy, before, Rows.usedMegabytes(redis), rows.loadsToRead(ENTRIES, node::get));
            }
        }
        return table;
    }

    private static List<Long> keys(long first, int count) {
        return LongStream.range(first, first + count).boxed().toList();
    }
}
