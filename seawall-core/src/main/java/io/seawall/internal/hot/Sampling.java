package io.seawall.internal.hot;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.random.RandomGenerator;

/**
 * Shrinks a report without bias: a count {@code c} below a step {@code s} is sent as {@code s} with probability
 * {@code c / s}. Sending only the largest counts would miss a key that is hot in the fleet and seldom read here.
 */
final class Sampling {
    private static final int TARGET_SIZE = 128;
    private static final int TARGET_SIZE_UNDER_LOAD = 512;

    /** The nodes of a large fleet aim at this many counts a second together. */
    private static final int FLEET_TARGET_SIZE = 16_384;

    /** However many nodes read a hot key, about this many counts in a window make up its sum: within a tenth or so. */
    private static final int COUNTS_PER_HOT_SUM = 100;

    private static final int MAX_SIZE = 4_000;

    /** The step passes this share of the threshold only under load. */
    private static final int THRESHOLD_PER_FINE_STEP = 64;

    /** A step above this share of the threshold would turn cool keys hot by chance. */
    private static final int THRESHOLD_PER_LARGEST_STEP = 16;

    private Sampling() {}

    /** Samples with the given step, or with a larger one for a key that has a large known sum. */
    static List<KeyReads> shrink(
            List<KeyReads> all, long step, ToLongFunction<KeyReads> knownSum, RandomGenerator random) {
        List<KeyReads> sample = new ArrayList<>();
        for (KeyReads reads : all) {
            long own = Math.max(stepOf(reads, step), knownSum.applyAsLong(reads) / COUNTS_PER_HOT_SUM);
            if (reads.count() >= own) {
                sample.add(reads);
            } else if (random.nextLong(own) < reads.count()) {
                sample.add(new KeyReads(reads.key(), own, reads.settings()));
            }
        }
        if (sample.size() <= MAX_SIZE) {
            return sample;
        }
        sample.sort(Comparator.comparingLong(KeyReads::count).reversed());
        return sample.subList(0, MAX_SIZE);
    }

    /** Returns the step for a report, from one of so many nodes that each send so many reports a second. */
    static long stepFor(List<KeyReads> all, int nodes, int reportsPerSecond) {
        double usual = Math.min(TARGET_SIZE, (double) FLEET_TARGET_SIZE / Math.max(1, nodes)) / reportsPerSecond;
        long threshold = all.stream()
                .mapToLong(reads -> reads.settings().threshold())
                .max()
                .orElse(0);
        long step = 1;
        while (step < threshold / THRESHOLD_PER_LARGEST_STEP) {
            double target = step < threshold / THRESHOLD_PER_FINE_STEP ? Math.max(1, usual) : TARGET_SIZE_UNDER_LOAD;
            if (expectedSize(all, step) <= target) {
                break;
            }
            step *= 2;
        }
        return step;
    }

    private static double expectedSize(List<KeyReads> all, long step) {
        double size = 0;
        for (KeyReads reads : all) {
            size += Math.min(1, (double) reads.count() / stepOf(reads, step));
        }
        return size;
    }

    private static long stepOf(KeyReads reads, long step) {
        return Math.max(1, Math.min(step, reads.settings().threshold() / THRESHOLD_PER_LARGEST_STEP));
    }
}
