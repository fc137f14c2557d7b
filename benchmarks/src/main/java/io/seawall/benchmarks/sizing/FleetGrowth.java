package io.seawall.benchmarks.sizing;

import io.seawall.Campaign;
import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.benchmarks.report.Table;
import io.seawall.benchmarks.sizing.MeteredStore.Work;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How the store's work for each change, hot key and node grows with the fleet. */
public final class FleetGrowth {
    private static final long SECOND = Duration.ofSeconds(1).toNanos();

    /** One whole round of an idle node's work, so that it can be taken off each row. */
    private static final int ROUND_SECONDS = 10;

    private static final int MARKS = 1_000;
    private static final int CAMPAIGN_KEYS = 2_000;
    private static final int CHANGES = 300;
    private static final int HOT_KEYS = 10;
    private static final int BUSY_READS = 5;

    private final MeteredStore store;
    private final int size;
    private final List<Node> nodes = new ArrayList<>();
    private final Map<String, Work> rows = new LinkedHashMap<>();
    private Work idleSecond = new Work(0, 0, 0);

    /** In {@code copied} every key gets a local copy, and in {@code spiking} four reads make a key hot. */
    private record Node(
            Seawall seawall,
            SeawallCache<Integer, String> usual,
            SeawallCache<Integer, String> copied,
            SeawallCache<Integer, String> spiking) {}

    private FleetGrowth(MeteredStore store, int size) {
        this.store = store;
        this.size = size;
    }

    public static Table run() {
        FleetGrowth simulated = measure(MeteredStore.Simulated::new, 1_000);
        // The fleets on Redis mostly wait, and only counts are taken, so they run side by side.
        List<CompletableFuture<FleetGrowth>> running = Stream.of(2, 4, 32, 128)
                .map(size -> CompletableFuture.supplyAsync(
                        () -> measure(MeteredStore.OnRedis::new, size), task -> new Thread(task).start()))
                .toList();
        List<FleetGrowth> fleets = Stream.concat(running.stream().map(CompletableFuture::join), Stream.of(simulated))
                .toList();

        Table table = new Table(
                "The store's commands / bytes in / bytes out, with 1,000 keys marked hot and a campaign of 2,000 keys",
                Stream.concat(
                                Stream.of("For each"),
                                fleets.stream()
                                        .map(fleet -> String.format(
                                                Locale.ROOT, "%,d nodes, %s", fleet.size, fleet.store.label())))
                        .toArray(String[]::new));
        for (String row : fleets.get(0).rows.keySet()) {
            table.add(Stream.concat(Stream.of(row), fleets.stream().map(fleet -> fleet.cell(row)))
                    .toArray());
        }
        return table;
    }

    private static FleetGrowth measure(Supplier<MeteredStore> stores, int size) {
        try (MeteredStore store = stores.get()) {
            FleetGrowth fleet = new FleetGrowth(store, size);
            try {
                fleet.start();
                fleet.measureNodes();
                fleet.measureChanges();
                fleet.measureHotKeys();
            } finally {
                fleet.nodes.forEach(node -> node.seawall.close());
            }
            return fleet;
        }
    }

    private void start() {
        Node first = addNode();
        IntStream.range(0, MARKS).forEach(key -> first.usual.markHot(-1 - key, Duration.ofHours(1)));
        Instant tomorrow = Instant.now().plus(Duration.ofDays(1));
        List<String> keys =
                IntStream.range(0, CAMPAIGN_KEYS).mapToObj(Integer::toString).toList();
        first.seawall
                .fleetSettings()
                .addCampaign(new Campaign("sale", tomorrow, tomorrow.plusSeconds(60), Map.of("usual", keys), Map.of()));
        IntStream.range(0, CHANGES).forEach(first.usual::get);
        while (nodes.size() < size) {
            addNode();
        }
        // Until every node knows how many they are.
        store.passUntil(store.now() + (ROUND_SECONDS + 2) * SECOND);
    }

    private Node addNode() {
        Seawall seawall = store.newNode()
                .settings(Map.of(
                        "namespace", "growth",
                        "redis.timeout", "20s",
                        "defaults.ttl", "1h",
                        "caches.copied.local", "all",
                        "caches.spiking.hot.threshold", "4"))
                .build();
        nodes.add(new Node(seawall, cache(seawall, "usual"), cache(seawall, "copied"), cache(seawall, "spiking")));
        return nodes.get(nodes.size() - 1);
    }

    private static SeawallCache<Integer, String> cache(Seawall seawall, String name) {
        return seawall.cache(name, Integer.class, String.class).build(key -> "x".repeat(100));
    }

    private void measureNodes() {
        idleSecond = beyondIdle(() -> store.passUntil(store.now() + ROUND_SECONDS * SECOND))
                .dividedBy(ROUND_SECONDS);
        rows.put("idle node, a second", idleSecond.dividedBy(size));
        rows.put(
                "busy node, a second: more for 5 reads of quiet keys",
                beyondIdle(() -> pace(
                                BUSY_READS * size,
                                ROUND_SECONDS,
                                turn -> node(turn).usual.get(turn % CHANGES)))
                        .dividedBy(ROUND_SECONDS * size));
        // The nodes report once more, that they are idle again.
        store.passUntil(store.now() + 4 * SECOND);
    }

    private void measureChanges() {
        rows.put("change of a quiet key", changeAll(node(1).usual));
        IntStream.range(0, 2 * CHANGES).forEach(turn -> node(0).copied.get(turn / 2));
        rows.put("change of a key that one node has a copy of", changeAll(node(1).copied));
    }

    private Work changeAll(SeawallCache<Integer, String> cache) {
        return beyondIdle(() -> IntStream.range(0, CHANGES).forEach(cache::invalidate))
                .dividedBy(CHANGES);
    }

    private void measureHotKeys() {
        IntConsumer spike =
                key -> IntStream.range(0, 4).forEach(read -> node(key).spiking.get(key));
        rows.put(
                "key that turns hot, one a second",
                beyondIdle(() -> pace(1, ROUND_SECONDS, spike)).dividedBy(ROUND_SECONDS));
        requireHot(ROUND_SECONDS - 1);

        int perSecond = HOT_KEYS * size;
        IntConsumer read = turn -> node(turn / HOT_KEYS).spiking.get(ROUND_SECONDS + turn % HOT_KEYS);
        pace(perSecond, 5, read);
        requireHot(ROUND_SECONDS);
        rows.put(
                "hot key, a second: each node reads 10; with its heartbeats and reports",
                beyondIdle(() -> pace(perSecond, ROUND_SECONDS, read)).dividedBy(HOT_KEYS * ROUND_SECONDS));
    }

    private void requireHot(int key) {
        if (!nodes.stream().allMatch(node -> node.spiking.isHot(key))) {
            throw new IllegalStateException("A key is not hot on all " + size + " nodes; run this on an idle machine");
        }
    }

    /** Returns the work that a phase takes, less what the idle fleet does in that time. */
    private Work beyondIdle(Runnable phase) {
        long start = store.now();
        Work before = store.work();
        phase.run();
        return store.work().plus(before, -1).plus(idleSecond, (double) (start - store.now()) / SECOND);
    }

    private void pace(int perSecond, int seconds, IntConsumer action) {
        long start = store.now();
        for (int turn = 0; turn < perSecond * seconds; turn++) {
            action.accept(turn);
            store.passUntil(start + (turn + 1) * SECOND / perSecond);
        }
    }

    private Node node(int turn) {
        return nodes.get(turn % size);
    }

    private String cell(String row) {
        Work work = Objects.requireNonNull(rows.get(row));
        return String.format(Locale.ROOT, "%,.1f / %,.0f / %,.0f", work.commands(), work.bytesIn(), work.bytesOut());
    }
}
