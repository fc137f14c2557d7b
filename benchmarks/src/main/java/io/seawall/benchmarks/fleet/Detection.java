package io.seawall.benchmarks.fleet;

import io.seawall.benchmarks.peers.Contender;
import io.seawall.benchmarks.peers.SeawallNode;
import io.seawall.benchmarks.report.Table;
import io.seawall.testing.load.Request;
import io.seawall.testing.load.Traffic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.HdrHistogram.Histogram;

/** From the read that takes a key over the threshold until every node has heard that it is hot. */
public final class Detection {
    private static final int THRESHOLD = 500;
    private static final int CROWDS = 50;
    private static final Duration STAGGER = Duration.ofMillis(110);

    private Detection() {}

    public static Table run() throws InterruptedException {
        Table table = new Table(
                "Seawall: from a key's 500th read until every node knows, over 50 crowds each",
                "Nodes",
                "Reads a second",
                "p50 ms",
                "p99 ms",
                "Never found");
        for (int size : List.of(4, 16)) {
            for (int rate : List.of(1_000, 10_000)) {
                try (Fleet fleet = new Fleet(
                        Contender.SEAWALL, size, new SlowDatabase(Duration.ofMillis(2), 100), null, setup -> setup)) {
                    measure(fleet, rate, table);
                }
            }
        }
        return table;
    }

    private static void measure(Fleet fleet, int rate, Table table) throws InterruptedException {
        Map<String, AtomicInteger> nodesThatKnow = new ConcurrentHashMap<>();
        Map<String, Long> allKnewAt = new ConcurrentHashMap<>();
        fleet.nodes.forEach(node -> ((SeawallNode<String>) node).seawall().addHotKeyListener(key -> {
            if (key.isHot() && increment(nodesThatKnow, key.key()) == fleet.nodes.size()) {
                allKnewAt.put(key.key(), System.nanoTime());
            }
        }));
        Map<String, AtomicInteger> reads = new ConcurrentHashMap<>();
        Map<String, Long> crossedAt = new ConcurrentHashMap<>();
        List<Request> schedule = new ArrayList<>();
        for (int crowd = 0; crowd < CROWDS; crowd++) {
            int key = crowd;
            Duration from = STAGGER.multipliedBy(crowd);
            schedule.addAll(Request.steady(rate, from, from.plusMillis(1_400L * THRESHOLD / rate), () -> key));
        }
        Crowds.play(new Traffic(schedule, request -> {
            if (increment(reads, Integer.toString(request.key())) == THRESHOLD) {
                crossedAt.put(Integer.toString(request.key()), System.nanoTime());
            }
            fleet.next().get((long) request.key());
        }));
        SlowDatabase.pause(Duration.ofMillis(1_500));
        Histogram delays = new Histogram(3);
        crossedAt.forEach((key, crossed) -> {
            Long knew = allKnewAt.get(key);
            if (knew != null) {
                delays.recordValue(Math.max(0, knew - crossed));
            }
        });
        table.add(
                fleet.nodes.size(),
                rate,
                Duration.ofNanos(delays.getValueAtPercentile(50)),
                Duration.ofNanos(delays.getValueAtPercentile(99)),
                CROWDS - delays.getTotalCount());
    }

    private static int increment(Map<String, AtomicInteger> counts, String key) {
        return counts.computeIfAbsent(key, absent -> new AtomicInteger()).incrementAndGet();
    }
}
