package io.seawall.benchmarks.changes;

import io.lettuce.core.ScriptOutputType;
import io.seawall.SeawallCache;
import io.seawall.benchmarks.changes.Calls.Reads;
import io.seawall.benchmarks.peers.Node;
import io.seawall.benchmarks.peers.SeawallNode;
import io.seawall.benchmarks.peers.Setup;
import io.seawall.benchmarks.peers.SpringNode;
import io.seawall.benchmarks.report.Table;
import io.seawall.testing.RedisCluster;
import io.seawall.testing.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.springframework.cache.Cache;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;

/** What clearing a small cache costs its caller, and the readers of another cache, when Redis holds much else. */
public final class Clears {
    private static final int OTHER_KEYS = 1_000_000;
    private static final int CHUNK = 10_000;
    private static final int READ_KEYS = 20_000;
    private static final int CLEARS_PER_SECOND = 100;
    private static final Duration RUN = Duration.ofSeconds(2);
    private static final int ROUNDS = 2;

    private final Table table = new Table(
            "A clear among a million other keys, and reads of another cache without / with 100 clears a second",
            "Contender",
            "Invalidation ms",
            "Clear ms",
            "Ratio",
            "Clears a second",
            "Thousand reads a second",
            "Ratio",
            "Read p99 ms");

    /** A node that changes the small cache. */
    private record Writer(Node<?> node, Runnable put, Runnable invalidate, Runnable clear) implements AutoCloseable {
        @Override
        public void close() {
            node.close();
        }
    }

    private Clears() {}

    public static Table run() {
        Clears clears = new Clears();
        try (RedisServer redis = RedisServer.start()) {
            fill(redis, "0", OTHER_KEYS);
            clears.compare("", redis, new RedisStandaloneConfiguration("127.0.0.1", redis.port()));
        }
        try (RedisCluster cluster = RedisCluster.start()) {
            for (RedisServer primary : cluster.primaries()) {
                String hashTag = IntStream.range(0, 1_000)
                        .mapToObj(Integer::toString)
                        .filter(tag -> cluster.ownerOf(tag).equals(primary))
                        .findFirst()
                        .orElseThrow();
                fill(primary, hashTag, OTHER_KEYS / cluster.primaries().size());
            }
            RedisServer first = cluster.primaries().get(0);
            clears.compare(", Cluster", first, new RedisClusterConfiguration(List.of("127.0.0.1:" + first.port())));
        }
        return clears.table;
    }

    private void compare(String suffix, RedisServer redis, RedisConfiguration forSpring) {
        Setup<String> setup = new Rows().on(redis);
        measure("Spring" + suffix, 5, new SpringNode<>(setup, false, forSpring), () -> {
            SpringNode<String> node = new SpringNode<>(setup, false, forSpring);
            Cache menu = Objects.requireNonNull(node.manager().getCache("menu"));
            return new Writer(node, () -> menu.put(0L, "dish"), () -> menu.evict(1L), menu::clear);
        });
        measure("Seawall" + suffix, 1_000, Rows.node(setup), () -> {
            SeawallNode<String> node = Rows.node(setup);
            SeawallCache<Long, String> menu =
                    node.seawall().cache("menu", Long.class, String.class).build();
            return new Writer(node, () -> menu.put(0L, "dish"), () -> menu.invalidate(1L), menu::clear);
        });
    }

    /** Each writer is closed before the next run without clears, which ends its work in the background. */
    private void measure(String name, int turns, Node<String> reader, Supplier<Writer> writers) {
        try (reader) {
            Calls.readEach(READ_KEYS, reader::get);
            List<Duration> times;
            try (Writer writer = writers.get()) {
                writer.put.run();
                times = Calls.medians(turns, writer.invalidate, writer.clear);
            }
            Calls.readFor(RUN.multipliedBy(2), READ_KEYS, reader::get);
            Reads calm = Reads.NONE;
            Reads busy = Reads.NONE;
            long clears = 0;
            for (int round = 0; round < ROUNDS; round++) {
                calm = calm.plus(Calls.readFor(RUN, READ_KEYS, reader::get));
                try (Writer writer = writers.get()) {
                    writer.put.run();
                    CompletableFuture<Integer> made = CompletableFuture.supplyAsync(
                            () -> Calls.paced(CLEARS_PER_SECOND, RUN, turn -> writer.clear.run()), Calls::onNewThread);
                    busy = busy.plus(Calls.readFor(RUN, READ_KEYS, reader::get));
                    clears += made.join();
                }
            }
            table.add(
                    name,
                    times.get(0),
                    times.get(1),
                    Calls.ratio(times.get(1), times.get(0)),
                    clears / (ROUNDS * RUN.toSeconds()),
                    Table.pair(calm.perSecond() / 1_000, busy.perSecond() / 1_000),
                    busy.perSecond() / calm.perSecond(),
                    Table.pair(calm.p99(), busy.p99()));
        }
    }

    private static void fill(RedisServer redis, String hashTag, int keys) {
        for (int from = 0; from < keys; from += CHUNK) {
            redis.commands()
                    .eval(
                            "for i = ARGV[1], ARGV[2] - 1 do redis.call('SET', KEYS[1] .. i, 'v') end",
                            ScriptOutputType.STATUS,
                            new String[] {"other:{" + hashTag + "}:"},
                            Integer.toString(from),
                            Integer.toString(Math.min(keys, from + CHUNK)));
        }
    }
}
