package io.seawall.benchmarks.hits;

import io.seawall.benchmarks.peers.Contender;
import io.seawall.benchmarks.peers.Node;
import io.seawall.benchmarks.peers.SeawallNode;
import io.seawall.benchmarks.peers.Setup;
import io.seawall.benchmarks.report.Table;
import io.seawall.testing.RedisServer;
import io.seawall.testing.load.LoadGenerator;
import io.seawall.testing.load.Request;
import io.seawall.testing.load.Traffic;
import io.seawall.testing.load.ZipfKeys;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;

/** Light traffic over many keys that one node has read before. Most keys are read seldom, so their copies must last. */
public final class WarmKeys {
    private static final int KEYS = 10_000;
    private static final int RATE = 1_000;
    private static final Duration LENGTH = Duration.ofSeconds(12);

    private WarmKeys() {}

    public static Table run(List<Contender> contenders) throws InterruptedException {
        Table table = new Table(
                "12,000 reads in 12 s, by Zipf's law over 10,000 keys that the node has read once",
                "Contender",
                "Local hits, %",
                "Redis commands",
                "Errors");
        for (Contender contender : contenders) {
            try (RedisServer redis = RedisServer.start();
                    Node<?> node =
                            contender.start(Value.STRING.setup(redis.port()).with(Setup.Copies.ALL));
                    LoadGenerator load = new LoadGenerator(16, Duration.ofMinutes(1))) {
                LongStream.range(0, KEYS).forEach(node::get);
                List<Request> schedule = Request.steady(RATE, Duration.ZERO, LENGTH, new ZipfKeys(KEYS, 1, 1));
                Traffic reads = new Traffic(schedule, request -> node.get((long) request.key()));
                long hitsBefore =
                        node instanceof SeawallNode<?> own ? own.cache().stats().localHits() : 0;
                long commandsBefore = redis.commandCount();
                load.play(List.of(reads), () -> {});
                long commands = redis.commandCount() - commandsBefore;
                // A peer sends one command for a read that has no copy, and next to none otherwise.
                long hits = node instanceof SeawallNode<?> own
                        ? own.cache().stats().localHits() - hitsBefore
                        : Math.max(0, schedule.size() - commands);
                table.add(contender.label(), 100.0 * hits / schedule.size(), commands, reads.failed());
            }
        }
        return table;
    }
}
