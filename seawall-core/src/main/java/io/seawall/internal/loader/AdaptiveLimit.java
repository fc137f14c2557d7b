package io.seawall.internal.loader;

import java.time.Duration;

/**
 * The limit of {@code max-loads: auto}. Not thread-safe.
 *
 * <p>By Little's law, a database that runs {@code c} loads at once in {@code recent} time each is really working on
 * {@code c * unloaded / recent} of them; the rest are in its queues. The limit moves towards twice that number. So it
 * doubles while loads keep their pace, and rests at about twice the size of a connection pool.
 *
 * <p>A database that has itself become slower looks like a long queue, so the limit falls to {@link #LEAST}. It stays
 * there until the new unloaded time has been measured. Loads that are slower than usual for some rounds have it measured
 * too.
 *
 * <p>Times are averaged as logarithms, so that one very slow load moves them little. The more the loads differ, the
 * more of them are averaged, so that a few slow ones in a row are not taken for a queue.
 */
final class AdaptiveLimit {
    static final int INITIAL = 32;

    /** A database answers this many at once about as fast as one. It is also the usual size of a connection pool. */
    private static final int LEAST = 10;

    /** A busy processor adds this much to a load, which says nothing about the database. */
    private static final long NOISE = Duration.ofMillis(10).toNanos();

    private static final double HEADROOM = 2;
    private static final double STEP_UP = 2;
    private static final double SHARE_DOWN = 0.9;

    /** A limit that is not in use goes back towards the initial one, by this share for each load. */
    private static final double IDLE_DRIFT = 1.0 / 256;

    /** A full pool looks like a service that has slowed to half its pace. Only measuring again tells them apart. */
    private static final int SLOW_ROUNDS_IF_MEASURED = 200;

    private static final int SLOW_ROUNDS_IF_ESTIMATED = 4;
    private static final double TOLERANCE = Math.log(1.5);

    private static final int FEWEST_AVERAGED = 16;
    private static final int MOST_AVERAGED = 256;

    /** This keeps the standard error of an average under a tenth. */
    private static final int AVERAGED_PER_VARIANCE = 64;

    private double limit = INITIAL;
    private double concurrency;

    // Of the logarithms of load times.
    private double latest;
    private double variance;
    private double recent;
    private double unloaded;
    private double measured;

    /** The loads in {@link #recent}. A measurement starts it afresh. */
    private long samples;

    private boolean measuring;
    private long measuringSince = Long.MIN_VALUE;
    private double slowRounds;

    int get() {
        return (int) limit;
    }

    /** Returns whether the database shows no queue, so that it could take more than it gets. */
    boolean keepsPace() {
        return !measuring && slowdown() < (1 + HEADROOM) / 2;
    }

    /** Returns whether loads have slowed, and no measurement has yet shown that a queue is the cause. */
    boolean isInDoubt() {
        return measuring || slowdown() > 2 * HEADROOM || (!keepsPace() && !isMeasured());
    }

    /** Moves the limit by one step, for one more load. */
    void update(LoadSamples.Sample load, long now, int most) {
        if (load.startedAt <= measuringSince) {
            return;
        }
        double window = average(Math.log((double) (load.took + NOISE)), load.running);
        // Under heavy load the unloaded time may only fall, or a growing queue would come to look normal.
        if (measuring || concurrency <= LEAST || samples < window / 2) {
            unloaded = recent;
        } else if (recent < unloaded) {
            unloaded += (recent - unloaded) / window;
        }
        if (measuring) {
            measured = recent;
            measuring = samples < window / 2;
            return;
        }
        limit = Math.min(nextLimit(), Math.max(most, LEAST));
        slowRounds = keepsPace() ? 0 : slowRounds + 1 / limit;
        if (limit < LEAST || slowRounds > (isMeasured() ? SLOW_ROUNDS_IF_MEASURED : SLOW_ROUNDS_IF_ESTIMATED)) {
            limit = LEAST;
            measuring = true;
            measuringSince = now;
            samples = 0;
            slowRounds = 0;
        }
    }

    /** Adds a load to the averages, and returns how many loads they should span. */
    private double average(double time, int running) {
        // Taken between neighbours, so that a lasting change counts only once.
        double step = latest == 0 ? 0 : time - latest;
        variance += (step * step / 2 - variance) / AVERAGED_PER_VARIANCE;
        latest = time;
        samples++;
        double window = Math.min(FEWEST_AVERAGED + AVERAGED_PER_VARIANCE * variance, MOST_AVERAGED);
        recent += (time - recent) / Math.min((double) samples, window);
        concurrency += (running - concurrency) / (double) Math.min(samples, FEWEST_AVERAGED);
        return window;
    }

    private double nextLimit() {
        double target = HEADROOM * concurrency / slowdown();
        if (slowdown() > HEADROOM) {
            return Math.min(limit, Math.max(target, limit * SHARE_DOWN));
        }
        if (target > limit) {
            return Math.min(target, limit + STEP_UP);
        }
        return limit + (Math.max(target, INITIAL) - limit) * IDLE_DRIFT;
    }

    private boolean isMeasured() {
        return Math.abs(unloaded - measured) < TOLERANCE;
    }

    private double slowdown() {
        return Math.exp(Math.max(0, recent - unloaded));
    }
}
