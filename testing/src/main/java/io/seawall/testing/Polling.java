package io.seawall.testing;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits on other processes. */
public final class Polling {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private Polling() {}

    public static void until(String what, BooleanSupplier condition) {
        long start = System.nanoTime();
        try {
            while (!condition.getAsBoolean()) {
                if (System.nanoTime() - start > PATIENCE.toNanos()) {
                    throw new IllegalStateException("Waited " + PATIENCE.toSeconds() + " s for " + what);
                }
                Thread.sleep(10);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for " + what, e);
        }
    }
}
