package io.seawall.internal.loader;

import java.time.Duration;

/**
 * How long a cache's loads take, and the waits that follow from that. Its averages are geometric, so that one very slow
 * load moves them little. One thread at a time may add to it, and any may read it.
 */
public final class LoadTimes {
    private static final int SAMPLES_AVERAGED = 16;
    private static final int LATEST_SAMPLES_AVERAGED = 2;
    private static final long SHORTEST_SAMPLE = Duration.ofMillis(1).toNanos();
    private static final long SHORT_WAIT_UNKNOWN = Duration.ofMillis(100).toNanos();
    private static final long SHORT_WAIT_LEAST = Duration.ofMillis(25).toNanos();
    private static final long SHORT_WAIT_MOST = Duration.ofMillis(500).toNanos();
    private static final long OVERDUE_LEAST = Duration.ofSeconds(1).toNanos();
    private static final int OVERDUE_FACTOR = 10;

    private volatile long samples;
    private volatile double recent;
    private volatile double latest;

    void add(long nanos) {
        long count = samples + 1;
        double time = (double) Math.max(nanos, SHORTEST_SAMPLE);
        recent = blend(recent, time, Math.min(count, SAMPLES_AVERAGED));
        latest = blend(latest, time, LATEST_SAMPLES_AVERAGED);
        samples = count;
    }

    long samples() {
        return samples;
    }

    /** Returns the time of recent loads, queues in the database and its pool included; zero if there were none. */
    double recent() {
        return recent;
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

    /** It rises quickly and falls slowly, so that a database that has slowed does not also get second loads. */
    private long usual() {
        return (long) Math.max(recent, latest);
    }

    private static double blend(double average, double sample, long span) {
        return average == 0 ? sample : average * Math.pow(sample / average, 1.0 / (double) span);
    }
}
