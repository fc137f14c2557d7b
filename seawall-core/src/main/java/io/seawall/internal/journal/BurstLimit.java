package io.seawall.internal.journal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** Makes a burst of changes wait for replies. Otherwise it would fill the store's queue, and be deferred. */
final class BurstLimit {
    private static final int MAX_UNANSWERED = 2_000;

    private final Semaphore unanswered = new Semaphore(MAX_UNANSWERED);
    private final Supplier<Duration> longestWait;

    BurstLimit(Supplier<Duration> longestWait) {
        this.longestWait = longestWait;
    }

    /** Returns what to run on the change's reply. If the wait runs out or is interrupted, the change goes all the same. */
    Runnable awaitTurn() {
        try {
            if (unanswered.tryAcquire()
                    || unanswered.tryAcquire(longestWait.get().toNanos(), NANOSECONDS)) {
                return unanswered::release;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return () -> {};
    }
}
