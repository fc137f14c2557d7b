package io.seawall.testing.detection;

import io.seawall.HotKey;
import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.internal.memory.MemoryServer;
import io.seawall.internal.node.NodeBuilder;
import io.seawall.testing.ManualScheduler;
import io.seawall.testing.load.Request;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.function.IntSupplier;

/** Whole nodes with default settings on a simulated clock and the in-memory store, beside an exact counter. */
public final class Simulation implements AutoCloseable {
    private static final int THRESHOLD = 500;
    private static final long SECOND = Duration.ofSeconds(1).toNanos();
    private static final long WINDOW = 10 * SECOND;

    private final ManualScheduler clock = new ManualScheduler();
    private final Random random = new Random(1);
    private final List<Seawall> nodes = new ArrayList<>();
    private final List<SeawallCache<Integer, String>> caches = new ArrayList<>();
    private final Queue<Request> window = new ArrayDeque<>();
    private final Map<Integer, Integer> exact = new HashMap<>();
    private final Map<Integer, Integer> nodesThatKnow = new HashMap<>();
    private long lastLearnt;
    private int calledHot;
    private int calledHotBelowHalf;

    /**
     * How detection compared with the exact counter.
     *
     * @param busy keys above 1.5 times the threshold, summed over a check every second
     * @param found those of them that every node took to be hot
     * @param calledHot the times that a key turned hot
     * @param calledHotBelowHalf those at which it was below half the threshold
     */
    public record Accuracy(int busy, int found, int calledHot, int calledHotBelowHalf) {}

    public Simulation(int size) {
        MemoryServer server = new MemoryServer(clock);
        for (int i = 0; i < size; i++) {
            Seawall node = new NodeBuilder()
                    .store(() -> server.connect())
                    .scheduler(clock)
                    .executor(Runnable::run)
                    .random(new Random(random.nextLong()))
                    .build();
            node.addHotKeyListener(this::heard);
            nodes.add(node);
            caches.add(node.cache("items", Integer.class, String.class).build(key -> "value"));
        }
    }

    /** Plays requests in time order, each as a read on a random node. */
    public Accuracy play(List<Request> requests) {
        int busy = 0;
        int found = 0;
        long nextCheck = SECOND;
        for (Request request : requests) {
            read(request.dueNanos(), request.key());
            if (request.dueNanos() >= nextCheck) {
                nextCheck += SECOND;
                for (Map.Entry<Integer, Integer> count : exact.entrySet()) {
                    if (count.getValue() > THRESHOLD * 1.5) {
                        busy++;
                        found += allKnow(count.getKey()) ? 1 : 0;
                    }
                }
            }
        }
        return new Accuracy(busy, found, calledHot, calledHotBelowHalf);
    }

    /**
     * Sends a crowd at an unused key, at random moments amid other reads, and returns the time from the read that
     * crosses the threshold until every node knows; zero if they knew before.
     */
    public Duration delayOfCrowd(int key, int perSecond, IntSupplier otherKeys, int othersPerSecond) {
        long crossed = Long.MAX_VALUE;
        double rate = (double) perSecond + othersPerSecond;
        while (!allKnow(key)) {
            long time = clock.nanoTime() + (long) (random.nextExponential() * SECOND / rate);
            read(time, random.nextDouble(rate) < perSecond ? key : otherKeys.getAsInt());
            if (exact.getOrDefault(key, 0) >= THRESHOLD) {
                crossed = Math.min(crossed, time);
            }
        }
        return Duration.ofNanos(Math.max(0, lastLearnt - crossed));
    }

    @Override
    public void close() {
        nodes.forEach(Seawall::close);
    }

    private void read(long time, int key) {
        clock.advance(Duration.ofNanos(time - clock.nanoTime()));
        window.add(new Request(time, key, false));
        exact.merge(key, 1, Integer::sum);
        while (window.element().dueNanos() <= time - WINDOW) {
            exact.computeIfPresent(window.remove().key(), (old, count) -> count == 1 ? null : count - 1);
        }
        caches.get(random.nextInt(caches.size())).get(key);
    }

    private boolean allKnow(int key) {
        return nodesThatKnow.getOrDefault(key, 0) == nodes.size();
    }

    private void heard(HotKey change) {
        int key = Integer.parseInt(change.key());
        int knowing = nodesThatKnow.merge(key, change.isHot() ? 1 : -1, Integer::sum);
        if (change.isHot()) {
            lastLearnt = clock.nanoTime();
            if (knowing == 1) {
                calledHot++;
                calledHotBelowHalf += exact.getOrDefault(key, 0) < THRESHOLD / 2 ? 1 : 0;
            }
        }
    }
}
