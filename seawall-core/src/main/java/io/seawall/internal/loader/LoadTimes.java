package io.seawall.internal.loader;

import java.time.Duration;

/**
 * How long a cache's loads take, and the waits that follow from that. Its averages are geometric, so that one very slow
 * load moves them little. One thread at a time may add to it, and any may read it.
 */
public final class LoadTimes {
    /** A database answers this many loads at once about as fast as it answers one. */
    static final int LIGHT_LOAD = 8;

    private static final int SAMPLES_AVERAGED = 16;
    private static final int LIGHT_SAMPLES_AVERAGED = 2;
    private static final long SHORTEST_SAMPLE = Duration.ofMillis(1).toNanos();
    private static final long SHORT_WAIT_UNKNOWN = Duration.ofMillis(100).toNanos();
    private static final long SHORT_WAIT_LEAST = Duration.ofMillis(25).toNanos();
    private static final long SHORT_WAIT_MOST = Duration.ofMillis(500).toNanos();
    private static final long OVERDUE_LEAST = Duration.ofSeconds(1).toNanos();
    private static final int OVERDUE_FACTOR = 10;

    private volatile long samples;
    private volatile double recent;
    private volatile double unloaded;
    private volatile double concurrency;

    /** Adds a load that took this long, and that began with this many running, itself included. */
    void add(long nanos, int running) {
        long count = samples + 1;
        double time = (double) Math.max(nanos, SHORTEST_SAMPLE);
        double weight = 1.0 / Math.min(count, SAMPLES_AVERAGED);
        recent = blend(recent, time, weight);
        concurrency = blend(concurrency, running, weight);
        if (running <= LIGHT_LOAD || time < unloaded / 4 || count == 1) {
            unloaded = blend(
                    unloaded, time, running <= LIGHT_LOAD ? 1.0 / LIGHT_SAMPLES_AVERAGED : 1.0 / SAMPLES_AVERAGED);
        }
        samples = count;
    }

    long samples() {
        return samples;
    }

    /** Returns the time of recent loads, queues in the database and its pool included; zero if there were none. */
    double recent() {
        return recent;
    }

    /** Returns the time of a load that has little competition. */
    double unloaded() {
        return unloaded;
    }

    /** Returns how many loads ran beside the recent ones. */
    double concurrency() {
        return concurrency;
    }

    /** Returns how long a caller that holds something waits before it suspects that the load is waiting for it. */
    public long shortWait() {
        return samples == 0 ? SHORT_WAIT_UNKNOWN : Math.max(SHORT_WAIT_LEAST, Math.min(2 * usual(), SHORT_WAIT_MOST));
    }

    /** Returns how long a load runs before it is taken to hang. */
    public long overdueAfter(long maxWait) {
        if (samples == 0) {
            return Math.max(maxWait, SHORTEST_SAMPLE);
        }
        long usual = usual();
        return Math.min(Math.max(OVERDUE_LEAST, OVERDUE_FACTOR * usual), Math.max(maxWait, 2 * usual));
    }

    private long usual() {
        return (long) Math.max(recent, unloaded);
    }

    private static double blend(double average, double sample, double weight) {
        return average == 0 ? sample : average * Math.pow(sample / average, weight);
    }
}
