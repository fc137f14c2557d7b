package io.seawall.internal.hot;

import io.seawall.CacheSettings;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts this node's reads, and decides when they are reported. All counts go about once a second. A quiet key that
 * gathers a few reads sooner goes within 30 ms, so a crowd shows at once and other traffic costs few commands.
 */
final class ReadCounter {
    private static final long ROUTINE_PAUSE = Duration.ofSeconds(1).toNanos();
    private static final long URGENT_PAUSE = Duration.ofMillis(30).toNanos();
    private static final int REPORTS_PER_WINDOW = 10;

    /** Each node may sit on this share of the threshold, so the fleet's sum is late by that much for each node. */
    private static final int THRESHOLD_PER_URGENT_COUNT = 128;

    private static final int CROWDED = 4_096;
    private static final int MAX_KEYS = 4 * CROWDED;

    private final Scheduler scheduler;
    private final HotSet hot;
    private final Detector detector;
    private final Map<EntryKey, Pending> pending = new ConcurrentHashMap<>();
    private final AtomicBoolean routineDue = new AtomicBoolean();
    private final AtomicBoolean urgentDue = new AtomicBoolean();

    private record Pending(AtomicLong reads, CacheSettings.Hot settings) {}

    ReadCounter(Scheduler scheduler, HotSet hot, Detector detector) {
        this.scheduler = scheduler;
        this.hot = hot;
        this.detector = detector;
    }

    void count(EntryKey key, int reads, CacheSettings.Hot settings) {
        Pending counter = pending.get(key);
        if (counter == null) {
            // A busy key is all but sure to have got in before the map filled.
            if (pending.size() >= MAX_KEYS) {
                return;
            }
            counter = pending.computeIfAbsent(key, absent -> new Pending(new AtomicLong(), settings));
            long pause = Math.min(ROUTINE_PAUSE, settings.window().toNanos() / REPORTS_PER_WINDOW);
            schedule(routineDue, pause, true);
            if (pending.size() >= CROWDED) {
                schedule(urgentDue, URGENT_PAUSE, false);
            }
        }
        long total = counter.reads.addAndGet(reads);
        if (isUrgent(key, total, settings)) {
            detector.checkOwnCount(new Reads(key, total, settings));
            schedule(urgentDue, URGENT_PAUSE, false);
        }
    }

    /** Reports every count now. */
    void flush() {
        report(true);
    }

    private boolean isUrgent(EntryKey key, long reads, CacheSettings.Hot settings) {
        return reads > settings.threshold() / THRESHOLD_PER_URGENT_COUNT && !hot.contains(key);
    }

    private void schedule(AtomicBoolean due, long pause, boolean all) {
        if (!due.get() && due.compareAndSet(false, true)) {
            scheduler.schedule(
                    () -> {
                        due.set(false);
                        report(all || pending.size() >= CROWDED);
                    },
                    pause);
        }
    }

    private void report(boolean all) {
        List<Reads> taken = new ArrayList<>();
        pending.forEach((key, counter) -> {
            boolean wanted = all || isUrgent(key, counter.reads.get(), counter.settings);
            if (wanted && pending.remove(key, counter)) {
                taken.add(new Reads(key, counter.reads.get(), counter.settings));
            }
        });
        if (!taken.isEmpty()) {
            detector.report(taken);
        }
    }
}
