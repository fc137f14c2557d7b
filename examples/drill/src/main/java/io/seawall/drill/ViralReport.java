package io.seawall.drill;

import static io.seawall.drill.Report.count;
import static io.seawall.drill.Report.format;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Lays out the moments of the viral product in the order in which they happened. */
final class ViralReport {
    private record Moment(long time, String what) {}

    private ViralReport() {}

    static String of(ViralRun.Timeline timeline) {
        List<Long> reads = timeline.readsBegan();
        String moments = moments(timeline).stream()
                .sorted(Comparator.comparingLong(Moment::time))
                .map(moment -> format("%,7d ms  %s\n", (moment.time() - reads.get(0)) / 1_000_000, moment.what()))
                .collect(joining());
        return format(
                        "\nA product goes viral, unannounced and on default settings: from no reads to %s a second.\n",
                        count(ViralRun.RATE))
                + moments
                + format("Database queries for its %s reads: %d.\n", count(reads.size()), timeline.queries())
                + timeline.crowd()
                        .firstFailure()
                        .map(first -> format(
                                "%s of them failed, as with %s\n",
                                count(timeline.crowd().failed()), first))
                        .orElse("");
    }

    private static List<Moment> moments(ViralRun.Timeline timeline) {
        List<Long> reads = timeline.readsBegan();
        List<Long> knew = timeline.nodesKnew();
        long crossed = reads.get(Math.toIntExact(timeline.threshold() - 1));
        List<Moment> moments = new ArrayList<>();
        moments.add(new Moment(reads.get(0), "the crowd began"));
        moments.add(new Moment(crossed, "read " + count(timeline.threshold()) + " began, which is the threshold"));
        if (knew.size() < Sale.NODES) {
            moments.add(new Moment(
                    reads.get(reads.size() - 1),
                    format("the crowd ended; only %d of %d nodes ever knew", knew.size(), Sale.NODES)));
            return moments;
        }
        long last = knew.get(knew.size() - 1);
        moments.add(new Moment(knew.get(0), "the first node knew that it was hot"));
        moments.add(new Moment(
                last,
                format(
                        "all %d nodes knew, %,d ms %s the threshold",
                        Sale.NODES, Math.abs(last - crossed) / 1_000_000, last < crossed ? "before" : "after")));
        return moments;
    }
}
