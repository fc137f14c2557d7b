package io.seawall.internal.journal;

import io.seawall.spi.Scheduler;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/**
 * Paces the journal's rounds of resending. It backs off only after every pending invalidation has failed, since those
 * of a dead shard may be queued before those of a live one.
 */
final class Resender {
    private static final long SHORT_PAUSE = Duration.ofMillis(20).toNanos();
    private static final long LONG_PAUSE = Duration.ofMillis(250).toNanos();
    private static final long LONGEST_FLUSH = Duration.ofSeconds(10).toNanos();

    private final Scheduler scheduler;
    private final Supplier<CompletableFuture<Boolean>> round;
    private final IntSupplier roundsPending;
    private final AtomicBoolean running = new AtomicBoolean();
    private volatile boolean flushing;

    /**
     * {@code round} resends some invalidations, moves those that fail to the back, and says whether any was delivered.
     */
    Resender(Scheduler scheduler, Supplier<CompletableFuture<Boolean>> round, IntSupplier roundsPending) {
        this.scheduler = scheduler;
        this.round = round;
        this.roundsPending = roundsPending;
    }

    /** Resends in the background until nothing is pending. */
    void start() {
        if (!flushing && roundsPending.getAsInt() > 0 && running.compareAndSet(false, true)) {
            next(SHORT_PAUSE, 0);
        }
    }

    /** Resends on this thread, for ten seconds at most, and never again afterwards. */
    void flush() {
        flushing = true;
        long deadline = scheduler.nanoTime() + LONGEST_FLUSH;
        for (int failedRounds = 0; failedRounds < roundsPending.getAsInt() && scheduler.nanoTime() < deadline; ) {
            failedRounds = round.get().join() ? 0 : failedRounds + 1;
        }
    }

    boolean isFlushing() {
        return flushing;
    }

    private void next(long pause, int failedRounds) {
        Runnable resend = () -> round.get().thenAccept(delivered -> {
            int pending = roundsPending.getAsInt();
            if (pending == 0 || flushing) {
                running.set(false);
                start();
            } else if (delivered) {
                next(0, 0);
            } else if (failedRounds + 1 < pending) {
                next(SHORT_PAUSE, failedRounds + 1);
            } else {
                next(Math.min(Math.max(2 * pause, SHORT_PAUSE), LONG_PAUSE), 0);
            }
        });
        scheduler.schedule(resend, pause);
    }
}
