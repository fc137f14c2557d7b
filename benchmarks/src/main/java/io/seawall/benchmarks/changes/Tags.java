package io.seawall.benchmarks.changes;

import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.benchmarks.changes.Calls.Reads;
import io.seawall.benchmarks.peers.SeawallNode;
import io.seawall.benchmarks.peers.Setup;
import io.seawall.benchmarks.report.Table;
import io.seawall.testing.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** What tags cost a change and a hit. */
public final class Tags {
    private static final int FEW = 10;
    private static final int MANY = 100_000;
    private static final int READ_KEYS = 20_000;
    private static final int HOT_HITS = 5_000_000;
    private static final Duration RUN = Duration.ofSeconds(3);

    private Tags() {}

    public static String run() {
        try (RedisServer redis = RedisServer.start()) {
            return changes(redis) + "\n" + hits(redis);
        }
    }

    private static Table changes(RedisServer redis) {
        Table table = new Table("Invalidating a tag", "Entries with the tag", "ms", "Ratio", "Entries loaded again");
        Rows rows = new Rows();
        try (SeawallNode<String> node = Rows.node(rows.on(redis))) {
            Seawall seawall = node.seawall();
            SeawallCache<Long, String> pages = seawall.cache("page", Long.class, String.class)
                    .tags((key, page) -> List.of(key < FEW ? "few" : "many"))
                    .build(rows::load);
            Calls.readEach(FEW + MANY, pages::get);
            seawall.invalidateTag("few");
            long afterFew = rows.loadsToRead(FEW + MANY, pages::get);
            seawall.invalidateTag("many");
            long afterMany = rows.loadsToRead(FEW + MANY, pages::get);
            List<Duration> times =
                    Calls.medians(1_000, () -> seawall.invalidateTag("few"), () -> seawall.invalidateTag("many"));
            table.add(FEW, times.get(0), 1.0, afterFew);
            table.add(MANY, times.get(1), Calls.ratio(times.get(1), times.get(0)), afterMany);
        }
        return table;
    }

    private static Table hits(RedisServer redis) {
        Table table = new Table(
                "Hits on entries with tags",
                "Tags on each entry",
                "Thousand Redis hits a second",
                "Ratio",
                "p99 ms",
                "Commands for 5 million hits on a hot key");
        double untagged = 0;
        for (int tags : new int[] {0, 1, 10}) {
            Rows rows = new Rows();
            try (SeawallNode<String> node = Rows.node(rows.on(redis))) {
                SeawallCache<Long, String> pages = pagesOn(node, rows, tags);
                Calls.readEach(READ_KEYS, pages::get);
                Calls.readFor(RUN, READ_KEYS, pages::get);
                Reads reads = Calls.readFor(RUN, READ_KEYS, pages::get);
                untagged = tags == 0 ? reads.perSecond() : untagged;
                table.add(
                        tags,
                        reads.perSecond() / 1_000,
                        reads.perSecond() / untagged,
                        reads.p99(),
                        commandsWhenHot(tags));
            }
        }
        return table;
    }

    /** Counts all that the node sends meanwhile, to a Redis of its own. */
    private static long commandsWhenHot(int tags) {
        Rows rows = new Rows();
        try (RedisServer redis = RedisServer.start();
                SeawallNode<String> node = Rows.node(rows.on(redis).with(Setup.Copies.AS_BY_DEFAULT))) {
            SeawallCache<Long, String> pages = pagesOn(node, rows, tags);
            pages.markHot(1L, Duration.ofMinutes(1));
            Runnable hits = () -> IntStream.range(0, HOT_HITS).forEach(hit -> pages.get(1L));
            hits.run();
            long before = redis.commandCount();
            hits.run();
            return redis.commandCount() - before;
        }
    }

    private static SeawallCache<Long, String> pagesOn(SeawallNode<String> node, Rows rows, int tags) {
        List<List<String>> products = IntStream.range(0, 1_000)
                .mapToObj(page -> IntStream.range(page, page + tags)
                        .mapToObj(id -> "product:" + id)
                        .toList())
                .toList();
        return node.seawall()
                .cache("page", Long.class, String.class)
                .tags((key, page) -> products.get((int) (key % products.size())))
                .build(rows::load);
    }
}
