package io.seawall.spi;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Watch watches} of one connection to a server that tracks what it reads. Such a server sends a push when one
 * of those keys is written, before it answers any later command. So a heartbeat that was sent at time t, and has been
 * answered, confirms all intact watches as of t.
 *
 * <p>Call {@link #watch}, {@link #touch} and {@link #endAll} in the order in which replies and pushes arrive.
 *
 * @param <K> names a key in the store
 */
public final class Tracker<K> {
    /** Heartbeats stop this many after the last request for them, so an idle node sends none. */
    private static final int BEATS_PER_REQUEST = 200;

    private static final long SHORTEST_INTERVAL = Duration.ofMillis(1).toNanos();

    private final Scheduler scheduler;
    private final Supplier<CompletableFuture<?>> heartbeat;
    /** Bounded by what holds the watches, such as the local copies. */
    private final Map<K, KeyWatch> watches = Caffeine.newBuilder()
            .executor(Runnable::run)
            .weakValues()
            .<K, KeyWatch>build()
            .asMap();
    /** Until when each interval is wanted. Caches that share a {@code max-lag} share an interval. */
    private final NavigableMap<Long, Long> wantedUntil = new TreeMap<>();

    private volatile int epoch;
    private volatile boolean closed;
    private volatile long confirmedAt = Entry.NEVER;
    /** The last request since the last heartbeat, or zero. Thousands of copies repeat it, and need not take the lock. */
    private volatile long justRequested;

    private long lastSent = Entry.NEVER;
    private boolean awaitsAnswer;
    private Scheduler.@Nullable Timer timer;

    /** @param heartbeat sends a command on the connection; it fails unless the server that holds the keys answers */
    public Tracker(Scheduler scheduler, Supplier<CompletableFuture<?>> heartbeat) {
        this.scheduler = scheduler;
        this.heartbeat = heartbeat;
    }

    /** Returns the watch on a key that a tracked read has just returned. */
    public Watch watch(K key) {
        return watches.compute(key, (same, known) -> known != null && known.isIntact() ? known : new KeyWatch());
    }

    /** Ends the key's watch, as a push has named it. */
    public void touch(K key) {
        KeyWatch watch = watches.remove(key);
        if (watch != null) {
            watch.touched = true;
        }
    }

    /** Ends every watch that has been given out. */
    public synchronized void endAll() {
        epoch = epoch + 1;
    }

    /** Ends every watch, and those that are still to be given out. */
    public void close() {
        closed = true;
    }

    private synchronized void request(long interval) {
        long now = scheduler.nanoTime();
        justRequested = interval;
        boolean isNew = wantedUntil.put(interval, now + BEATS_PER_REQUEST * interval) == null;
        if (isNew && !awaitsAnswer) {
            planBeat(now);
        }
    }

    private synchronized void planBeat(long now) {
        if (timer != null) {
            timer.cancel();
            timer = null;
        }
        if (wantedUntil.values().removeIf(until -> until <= now)) {
            justRequested = 0;
        }
        if (!wantedUntil.isEmpty() && !closed) {
            timer = scheduler.schedule(this::beat, Math.max(lastSent + wantedUntil.firstKey(), now) - now);
        }
    }

    private void beat() {
        long sentAt = scheduler.nanoTime();
        synchronized (this) {
            if (awaitsAnswer) {
                return;
            }
            awaitsAnswer = true;
            lastSent = sentAt;
            justRequested = 0;
        }
        heartbeat.get().whenComplete((answer, failure) -> ended(failure == null ? sentAt : confirmedAt));
    }

    private synchronized void ended(long confirmed) {
        confirmedAt = confirmed;
        awaitsAnswer = false;
        planBeat(scheduler.nanoTime());
    }

    private final class KeyWatch implements Watch {
        private final int madeIn = epoch;
        private volatile boolean touched;

        @Override
        public boolean isIntact() {
            return !touched && madeIn == epoch && !closed;
        }

        @Override
        public long confirmedAt(long interval) {
            // In this order: the pushes from before that time have been handled by then.
            long time = confirmedAt;
            if (!isIntact()) {
                return Entry.NEVER;
            }
            long wanted = Math.max(SHORTEST_INTERVAL, Math.min(interval, Lifetime.FOREVER / BEATS_PER_REQUEST));
            if (wanted != justRequested) {
                request(wanted);
            }
            return time;
        }
    }
}
