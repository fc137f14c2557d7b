package io.seawall.benchmarks.fleet;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** A database of versioned rows. A load returns the row as it was when the load began, as a snapshot does. */
final class SlowDatabase implements Function<Long, String> {
    private static final int VERSION_DIGITS = 10;

    private final String padding;
    private final AtomicInteger version = new AtomicInteger();
    private final AtomicInteger loads = new AtomicInteger();
    private final AtomicInteger running = new AtomicInteger();
    private final AtomicInteger peak = new AtomicInteger();
    private final Map<Long, Long> firstEnded = new ConcurrentHashMap<>();
    private volatile Duration delay;

    SlowDatabase(Duration delay, int valueSize) {
        this.delay = delay;
        this.padding = "x".repeat(valueSize - VERSION_DIGITS);
    }

    /** Returns the usual database: 50 ms for a load of 100 bytes. */
    static SlowDatabase usual() {
        return new SlowDatabase(Duration.ofMillis(50), 100);
    }

    static int versionOf(String value) {
        return Integer.parseInt(value, 0, VERSION_DIGITS, 10);
    }

    static void pause(Duration span) {
        long end = System.nanoTime() + span.toNanos();
        for (long left = span.toNanos(); left > 0; left = end - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }

    @Override
    public String apply(Long key) {
        String value = "%010d".formatted(version.get()) + padding;
        loads.incrementAndGet();
        peak.accumulateAndGet(running.incrementAndGet(), Math::max);
        pause(delay);
        running.decrementAndGet();
        firstEnded.putIfAbsent(key, System.nanoTime());
        return value;
    }

    /** Changes every row, and returns the new version. */
    int commit() {
        return version.incrementAndGet();
    }

    void setDelay(Duration delay) {
        this.delay = delay;
    }

    void resetCounts() {
        loads.set(0);
        peak.set(0);
    }

    void forgetKeys() {
        firstEnded.clear();
    }

    int loads() {
        return loads.get();
    }

    int peak() {
        return peak.get();
    }

    long firstLoadEnded(long key) {
        return firstEnded.getOrDefault(key, Long.MAX_VALUE);
    }
}
