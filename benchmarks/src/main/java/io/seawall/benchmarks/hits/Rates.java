package io.seawall.benchmarks.hits;

import java.util.List;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import org.openjdk.jmh.results.IterationResult;

/** One JVM's iterations of a second each. The last five are the result, and those before them the warm-up. */
record Rates(List<IterationResult> seconds) {
    static final int MEASURED_SECONDS = 5;

    double perSecond() {
        return medianOf(Rates::rateOf);
    }

    double bytesAllocated() {
        return medianOf(
                second -> Objects.requireNonNull(second.getSecondaryResults().get("gc.alloc.rate.norm"))
                        .getScore());
    }

    /** Returns how many seconds passed before the first that came within 10% of the final rate. */
    long warmUpSeconds() {
        double enough = 0.9 * perSecond();
        return seconds.stream().takeWhile(second -> rateOf(second) < enough).count();
    }

    private double medianOf(ToDoubleFunction<IterationResult> figure) {
        return seconds.stream()
                .skip(seconds.size() - MEASURED_SECONDS)
                .mapToDouble(figure)
                .sorted()
                .toArray()[MEASURED_SECONDS / 2];
    }

    private static double rateOf(IterationResult second) {
        return second.getPrimaryResult().getScore();
    }
}
