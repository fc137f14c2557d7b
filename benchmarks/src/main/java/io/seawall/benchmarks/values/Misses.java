package io.seawall.benchmarks.values;

import com.sun.management.OperatingSystemMXBean;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.sync.RedisCommands;
import io.seawall.benchmarks.peers.SeawallNode;
import io.seawall.benchmarks.peers.Setup;
import io.seawall.benchmarks.report.Table;
import io.seawall.testing.RedisServer;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** The processor time of a miss, in Redis and in the JVM, against a {@code GET} and a {@code SET}. */
public final class Misses {
    private static final int KEYS = 5_000;
    private static final int WARM_UP_ROUNDS = 5;
    private static final int ROUNDS = 7;
    private static final String VALUE = "x".repeat(1_000);

    /** Microseconds for each miss. */
    private record Cost(double redis, double jvm) {}

    private Misses() {}

    public static Table run() {
        List<Cost> plain = new ArrayList<>();
        List<Cost> seawall = new ArrayList<>();
        try (RedisServer redis = RedisServer.start();
                SeawallNode<String> node =
                        new SeawallNode<>(Setup.of(redis.port(), String.class, key -> VALUE), Map.of())) {
            RedisCommands<String, String> commands = redis.commands();
            SetArgs expiry = SetArgs.Builder.px(Duration.ofMinutes(10));
            for (int round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
                plain.add(measure(redis, round, key -> {
                    if (commands.get("plain:" + key) == null) {
                        commands.set("plain:" + key, VALUE, expiry);
                    }
                }));
                seawall.add(measure(redis, round, node::get));
            }
        }
        Table table = new Table(
                "Processor time for a miss: one thread, values of 1 KB",
                "Where",
                "GET and SET, µs",
                "Seawall, µs",
                "Ratio");
        addRow(table, "Redis", median(plain, Cost::redis), median(seawall, Cost::redis));
        addRow(table, "JVM", median(plain, Cost::jvm), median(seawall, Cost::jvm));
        return table;
    }

    private static void addRow(Table table, String where, double plain, double seawall) {
        table.add(where, plain, seawall, seawall / plain);
    }

    private static Cost measure(RedisServer redis, long round, LongConsumer miss) {
        Cost before = usedSoFar(redis);
        LongStream.range(round * KEYS, (round + 1) * KEYS).forEach(miss);
        Cost after = usedSoFar(redis);
        return new Cost((after.redis - before.redis) / KEYS, (after.jvm - before.jvm) / KEYS);
    }

    private static Cost usedSoFar(RedisServer redis) {
        double seconds = Pattern.compile("used_cpu_(?:sys|user):([\\d.]+)")
                .matcher(redis.commands().info("cpu"))
                .results()
                .mapToDouble(found -> Double.parseDouble(found.group(1)))
                .sum();
        long nanos =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime();
        return new Cost(seconds * 1e6, nanos / 1e3);
    }

    private static double median(List<Cost> rounds, ToDoubleFunction<Cost> part) {
        return rounds.stream().skip(WARM_UP_ROUNDS).mapToDouble(part).sorted().toArray()[ROUNDS / 2];
    }
}
