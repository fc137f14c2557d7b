package io.seawall.internal.hot;

import io.seawall.CacheSettings;
import io.seawall.internal.fleet.FleetSize;
import io.seawall.internal.support.Environment;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiPredicate;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Counts this node's reads, and decides when they are reported. Counts are sent about once a second, so steady traffic
 * costs few commands. The count of a quiet key whose reads surge is sent within 30 ms, so a crowd shows at once.
 * In a large fleet a crowd is too thin to show on any one node, so routine reports are smaller and more frequent.
 */
final class ReadCounter {
    private static final long ROUTINE_PAUSE = Duration.ofSeconds(1).toNanos();
    private static final long URGENT_PAUSE = Duration.ofMillis(30).toNanos();
    private static final long NOT_DUE = Long.MAX_VALUE;
    private static final int REPORTS_PER_WINDOW = 10;

    /** A fleet has one more routine report a second for each so many nodes. */
    private static final int NODES_PER_REPORT = 50;

    private static final int MOST_REPORTS_PER_SECOND = 5;

    /** The nodes of a small fleet may delay this share of the threshold together. */
    private static final int THRESHOLD_PER_FLEET_DELAY = 8;

    /** A key with this many times the threshold is far from cooling, and is reported at every other turn at most. */
    private static final int FAR_ABOVE = 2;

    /** A node may delay this share of the threshold, so the fleet's sum is short by that much for each node. */
    private static final int THRESHOLD_PER_URGENT_COUNT = 128;

    /** Or this share of its own sum, which is more than a steady key gathers between routine reports. */
    private static final int OWN_SUM_PER_URGENT_COUNT = 6;

    /** Many hot keys take turns, but each is reported at least twice in a window. */
    private static final int HOT_KEYS_PER_TURN = 500;

    private static final int MOST_TURNS = REPORTS_PER_WINDOW / 2;

    private static final int ANNOUNCED_ALONE = 2;
    private static final int CROWDED = 4_096;
    private static final int MAX_QUIET_KEYS = 4 * CROWDED;

    /** A key's first counted read stands for at most this share of the threshold. */
    private static final int THRESHOLD_PER_STRIDE = 32;

    private static final int LONGEST_STRIDE = 16;

    private final Scheduler scheduler;
    private final RandomGenerator random;
    private final HotSet hot;
    private final Detector detector;
    private final FleetSize fleetSize;
    private final Map<EntryKey, Pending> pending = new ConcurrentHashMap<>();
    private final AtomicBoolean urgentDue = new AtomicBoolean();
    private final AtomicInteger announcedAlone = new AtomicInteger();
    private final Set<EntryKey> unannounced = ConcurrentHashMap.newKeySet();

    private volatile long routinePause = NOT_DUE;
    /** Under a flood of distinct keys, only one in so many reads starts a key's count, and stands for the others. */
    private volatile int stride = 1;

    private volatile boolean wasCrowded;
    private Scheduler.@Nullable Timer routine;
    private long round;

    /** @param skipped what the first read stands for beside itself; it is reported, but is no sign of a surge */
    private record Pending(AtomicLong reads, int skipped, CacheSettings.Hot settings) {}

    ReadCounter(Environment environment, HotSet hot, Detector detector, FleetSize fleetSize) {
        this.fleetSize = fleetSize;
        this.scheduler = environment.scheduler();
        this.random = environment.random();
        this.hot = hot;
        this.detector = detector;
    }

    void count(EntryKey key, int reads, CacheSettings.Hot settings) {
        Pending counter = pending.get(key);
        if (counter == null || !counter.settings.equals(settings)) {
            int weight = counter == null && reads == 1 ? weightOfFirstRead(key, settings) : 1;
            // A busy key was almost certainly added before the map filled.
            if (weight == 0 || (quietKeys() >= MAX_QUIET_KEYS && !hot.contains(key))) {
                return;
            }
            counter = pending.merge(
                    key,
                    new Pending(new AtomicLong(), weight - 1, settings),
                    (old, fresh) -> new Pending(old.reads, old.skipped, fresh.settings));
            reportWithin(pauseOf(settings));
            if (quietKeys() >= CROWDED) {
                reportSoon();
            }
        }
        long total = counter.reads.addAndGet(reads);
        if (total > settings.threshold() / THRESHOLD_PER_URGENT_COUNT && !hot.contains(key)) {
            if (detector.detectsByOwnCount(key, total, settings)) {
                announce(key, counter);
            } else if (isSurging(key, total, settings)) {
                reportSoon();
            }
        }
    }

    /** Reports every count now. */
    void flush() {
        detector.report(take((key, counter) -> true));
    }

    /** Tells the fleet of a key at once, unless so many are turning hot that one report for all is better. */
    private void announce(EntryKey key, Pending counter) {
        if (announcedAlone.incrementAndGet() <= ANNOUNCED_ALONE) {
            detector.report(List.of(new KeyReads(key, counter.reads.getAndSet(0), counter.settings)));
        } else {
            unannounced.add(key);
        }
        reportSoon();
    }

    /** Returns one on average, so the counts have no bias. */
    private int weightOfFirstRead(EntryKey key, CacheSettings.Hot settings) {
        int step = (int) Math.min(stride, settings.threshold() / THRESHOLD_PER_STRIDE);
        if (step <= 1 || hot.contains(key)) {
            return 1;
        }
        return random.nextInt(step) == 0 ? step : 0;
    }

    private int quietKeys() {
        return pending.size() - hot.size();
    }

    private boolean isSurging(EntryKey key, long reads, CacheSettings.Hot settings) {
        int nodes = fleetSize.nodes();
        return reads > settings.threshold() / THRESHOLD_PER_URGENT_COUNT
                && (nodes == 0 || reads > settings.threshold() / THRESHOLD_PER_FLEET_DELAY / nodes)
                && !hot.contains(key)
                && reads > detector.ownSum(key, settings) / OWN_SUM_PER_URGENT_COUNT;
    }

    private void reportSoon() {
        if (!urgentDue.get() && urgentDue.compareAndSet(false, true)) {
            scheduler.schedule(this::reportUrgent, URGENT_PAUSE);
        }
    }

    private void reportUrgent() {
        urgentDue.set(false);
        boolean crowded = quietKeys() >= CROWDED;
        if (crowded) {
            wasCrowded = true;
            stride = Math.min(2 * stride, LONGEST_STRIDE);
        }
        announcedAlone.set(0);
        detector.report(take((key, counter) -> unannounced.remove(key)
                || (crowded ? !hot.contains(key) : isSurging(key, counter.reads.get(), counter.settings))));
        unannounced.retainAll(pending.keySet());
    }

    /** The cache with the shortest window sets the pace. */
    private void reportWithin(long pause) {
        if (pause >= routinePause) {
            return;
        }
        synchronized (this) {
            if (pause < routinePause) {
                if (routine != null) {
                    routine.cancel();
                }
                routinePause = pause;
                routine = scheduler.schedule(this::reportRoutine, pause);
            }
        }
    }

    private void reportRoutine() {
        long turn;
        synchronized (this) {
            routinePause = NOT_DUE;
            turn = round++;
        }
        stride = wasCrowded ? stride : Math.max(1, stride / 2);
        wasCrowded = false;
        int turns = Math.min(MOST_TURNS, 1 + hot.size() / HOT_KEYS_PER_TURN);
        detector.reportRoutine(
                take((key, counter) -> !hot.contains(key)
                        || Math.floorMod(key.hashCode() + turn, turnsOf(key, counter.settings, turns)) == 0),
                reportsPerSecond());
        pending.values().forEach(counter -> reportWithin(pauseOf(counter.settings)));
    }

    /** Hot keys need no haste, so they keep the pace of a small fleet. */
    private long turnsOf(EntryKey key, CacheSettings.Hot settings, int usual) {
        boolean farAbove = detector.knownSum(key, settings) >= (long) FAR_ABOVE * settings.threshold();
        long smallFleetPause = Math.min(ROUTINE_PAUSE, settings.window().toNanos() / REPORTS_PER_WINDOW);
        return Math.max(usual, farAbove ? 2 : 1) * Math.max(1, smallFleetPause / Math.max(1, pauseOf(settings)));
    }

    private List<KeyReads> take(BiPredicate<EntryKey, Pending> wanted) {
        List<KeyReads> taken = new ArrayList<>();
        pending.forEach((key, counter) -> {
            if (wanted.test(key, counter)) {
                // A hot key keeps its counter while it is read, so that its local hits allocate nothing.
                boolean removed = (!hot.contains(key) || counter.reads.get() == 0 || counter.skipped > 0)
                        && pending.remove(key, counter);
                long reads = counter.reads.getAndSet(0) + (removed ? counter.skipped : 0);
                if (reads > 0) {
                    taken.add(new KeyReads(key, reads, counter.settings));
                }
            }
        });
        return taken;
    }

    private int reportsPerSecond() {
        return Math.min(MOST_REPORTS_PER_SECOND, 1 + fleetSize.nodes() / NODES_PER_REPORT);
    }

    private long pauseOf(CacheSettings.Hot settings) {
        return Math.min(ROUTINE_PAUSE / reportsPerSecond(), settings.window().toNanos() / REPORTS_PER_WINDOW);
    }
}
