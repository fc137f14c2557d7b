package io.seawall.internal.loader;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;

/**
 * Counts a node's threads that are blocked on loads. A server has about 200, and once slow misses have taken them all,
 * hits wait too. Refusing a miss then saves many hits. In a batch job it would save nothing, as most reads miss.
 */
public final class RequestThreads {
    private static final int MANY = 128;
    private static final long RECOUNT_AFTER = Duration.ofMillis(100).toNanos();

    private final LongSupplier hitsMinusMisses;
    private final AtomicInteger blocked = new AtomicInteger();

    // The count at the last two calls of startPeriod.
    private volatile long older;
    private volatile long newer;

    private volatile long recountAt;
    private volatile long lead;

    /** Takes the node's hits less its misses, since it started. */
    public RequestThreads(LongSupplier hitsMinusMisses) {
        this.hitsMinusMisses = hitsMinusMisses;
    }

    /** Forgets the reads from before the last call. Call it every few seconds. */
    public void startPeriod() {
        older = newer;
        newer = hitsMinusMisses.getAsLong();
    }

    /** Returns whether the current thread is one of a limited number, as virtual threads are not. */
    static boolean isCurrentThreadScarce() {
        return !Thread.currentThread().getClass().getName().equals("java.lang.VirtualThread");
    }

    void block(Claim claim) {
        if (claim.blocksRequestThread) {
            blocked.incrementAndGet();
        }
    }

    void unblock(Claim claim) {
        if (claim.blocksRequestThread) {
            blocked.decrementAndGet();
        }
    }

    /** Returns whether so many are blocked that the rest are needed for hits. */
    boolean areNeededForHits(long now) {
        if (blocked.get() <= MANY) {
            return false;
        }
        if (now >= recountAt) {
            recountAt = now + RECOUNT_AFTER;
            lead = hitsMinusMisses.getAsLong() - older;
        }
        // The blocked reads are misses that have yet to be counted.
        return lead > blocked.get();
    }
}
