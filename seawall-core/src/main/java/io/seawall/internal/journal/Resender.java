package io.seawall.internal.journal;

import io.seawall.spi.Scheduler;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/**
 * Paces the journal's rounds of resending. It backs off only once every debt has been tried in vain, since those of a
 * dead shard may lie in front of those of a live one.
 */
final class Resender {
    private static final long SHORT_PAUSE = Duration.ofMillis(20).toNanos();
    private static final long LONG_PAUSE = Duration.ofMillis(250).toNanos();
    private static final long LONGEST_FLUSH = Duration.ofSeconds(10).toNanos();

    private final Scheduler scheduler;
    private final Supplier<CompletableFuture<Boolean>> round;
    private final IntSupplier roundsOwed;
    private final AtomicBoolean running = new AtomicBoolean();
    private volatile boolean flushing;

    /** {@code round} resends some debts, moves those that fail to the back, and says whether any was delivered. */
    Resender(Scheduler scheduler, Supplier<CompletableFuture<Boolean>> round, IntSupplier roundsOwed) {
        this.scheduler = scheduler;
        this.round = round;
        this.roundsOwed = roundsOwed;
    }

    /** Resends in the background until nothing is owed. */
    void start() {
        if (!flushing && roundsOwed.getAsInt() > 0 && running.compareAndSet(false, true)) {
            next(SHORT_PAUSE, 0);
        }
    }

    /** Resends on this thread, for ten seconds at most, and never again afterwards. */
    void flush() {
        flushing = true;
        long deadline = scheduler.nanoTime() + LONGEST_FLUSH;
        for (int inVain = 0; inVain < roundsOwed.getAsInt() && scheduler.nanoTime() < deadline; ) {
            inVain = round.get().join() ? 0 : inVain + 1;
        }
    }

    boolean isFlushing() {
        return flushing;
    }

    private void next(long pause, int inVain) {
        Runnable resend = () -> round.get().thenAccept(delivered -> {
            int owed = roundsOwed.getAsInt();
            if (owed == 0 || flushing) {
                running.set(false);
                start();
            } else if (delivered) {
                next(0, 0);
            } else if (inVain + 1 < owed) {
                next(SHORT_PAUSE, inVain + 1);
            } else {
                next(Math.min(Math.max(2 * pause, SHORT_PAUSE), LONG_PAUSE), 0);
            }
        });
        scheduler.schedule(resend, pause);
    }
}
