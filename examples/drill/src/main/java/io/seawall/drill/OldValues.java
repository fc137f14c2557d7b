package io.seawall.drill;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Counts the reads that started after a price change had returned, and still got a version from before it. */
final class OldValues {
    /** Element {@code v} is when the change that ended version {@code v} returned. */
    private final List<Long> endedAt = new ArrayList<>();

    private int count;
    private long worstLagNanos;

    /** Notes that the next change, its commit and its invalidation both, returned at this time. */
    synchronized void changeReturned(long nanoTime) {
        endedAt.add(nanoTime);
    }

    synchronized void readReturned(long startedAt, int version) {
        long lag = version < endedAt.size() ? startedAt - endedAt.get(version) : 0;
        if (lag > 0) {
            count++;
            worstLagNanos = Math.max(worstLagNanos, lag);
        }
    }

    synchronized int count() {
        return count;
    }

    /** Returns how long after its change the latest of those reads started. */
    synchronized Duration worstLag() {
        return Duration.ofNanos(worstLagNanos);
    }
}
