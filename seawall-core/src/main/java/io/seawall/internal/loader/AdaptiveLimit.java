package io.seawall.internal.loader;

import java.time.Duration;

/**
 * The limit of {@code max-loads: auto}. Not thread-safe.
 *
 * <p>By Little's law, a database that runs {@code c} loads at once in {@code recent} time each is really working on
 * {@code c * unloaded / recent} of them; the rest are in its queues. The limit moves towards twice that number. So it
 * doubles while loads keep their pace, and rests at about twice the size of a connection pool. If the database itself
 * slows, the limit falls to {@link LoadTimes#LIGHT_LOAD}, where the new unloaded time is learnt.
 */
final class AdaptiveLimit {
    static final int INITIAL = 32;

    /** A busy processor adds this much to a load, which says nothing about the database. */
    private static final long NOISE = Duration.ofMillis(10).toNanos();

    private static final double HEADROOM = 2;
    private static final double STEP_UP = 2;
    private static final double SHARE_DOWN = 0.9;

    /** A limit that is not in use goes back towards the initial one, by this share for each load. */
    private static final double IDLE_DRIFT = 1.0 / 256;

    private final LoadTimes times;
    private double limit = INITIAL;

    AdaptiveLimit(LoadTimes times) {
        this.times = times;
    }

    int get() {
        return (int) limit;
    }

    /** Returns whether the database shows no queue, so that it could take more than it gets. */
    boolean keepsPace() {
        return slowdown() < (1 + HEADROOM) / 2;
    }

    /** Moves the limit by one step, after a load has been added to the times. */
    void update(int most) {
        double target = HEADROOM * times.concurrency() / slowdown();
        if (slowdown() > HEADROOM) {
            limit = Math.min(limit, Math.max(target, limit * SHARE_DOWN));
        } else if (target > limit) {
            limit = Math.min(target, limit + STEP_UP);
        } else {
            limit += (Math.max(target, INITIAL) - limit) * IDLE_DRIFT;
        }
        limit = Math.max(LoadTimes.LIGHT_LOAD, Math.min(limit, most));
    }

    private double slowdown() {
        return Math.max(1, times.recent() / (times.unloaded() + NOISE));
    }
}
