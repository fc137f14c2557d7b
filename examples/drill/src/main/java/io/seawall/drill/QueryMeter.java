package io.seawall.drill;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** Counts queries: when each began, and how many were under way at once, queueing for a connection included. */
final class QueryMeter {
    static final int SLICES = 25;

    private final long sliceNanos;
    private final int[] begun = new int[SLICES];
    private long start = System.nanoTime();
    private int underWay;
    private int peak;

    QueryMeter(Duration span) {
        sliceNanos = span.toNanos() / SLICES;
    }

    /** Forgets what has been counted, and makes now the start of the first slice. */
    synchronized void restart() {
        start = System.nanoTime();
        Arrays.fill(begun, 0);
        peak = underWay;
    }

    synchronized void begin() {
        begun[(int) Math.min((System.nanoTime() - start) / sliceNanos, SLICES - 1)]++;
        underWay++;
        peak = Math.max(peak, underWay);
    }

    synchronized void end() {
        underWay--;
    }

    synchronized int total() {
        return Arrays.stream(begun).sum();
    }

    synchronized int peak() {
        return peak;
    }

    synchronized List<Integer> perSlice() {
        return Arrays.stream(begun).boxed().toList();
    }
}
