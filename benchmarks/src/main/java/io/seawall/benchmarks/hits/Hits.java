package io.seawall.benchmarks.hits;

import io.seawall.benchmarks.peers.Contender;
import io.seawall.benchmarks.report.Table;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs a JMH benchmark, one JVM for each contender and value, and sets each beside the first contender. */
public final class Hits {
    private static final int MEASURED_SECONDS = 5;

    private Hits() {}

    /** Runs the benchmark for the contenders that are named, or for all of its own if none is. */
    public static Table run(Class<?> benchmark, String title, List<Contender> only)
            throws RunnerException, NoSuchFieldException {
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include(benchmark.getName())
                .forks(1)
                .jvmArgs("-Xms2g", "-Xmx2g", "-XX:+UseG1GC")
                .warmupTime(TimeValue.seconds(1))
                .measurementIterations(MEASURED_SECONDS)
                .measurementTime(TimeValue.seconds(1))
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
        if (!only.isEmpty()) {
            List<String> entered = List.of(
                    benchmark.getField("contender").getAnnotation(Param.class).value());
            List<String> named = only.stream().map(Contender::name).toList();
            if (!entered.containsAll(named)) {
                throw new IllegalArgumentException("This scenario has only " + entered + "; name those with --only");
            }
            options.param("contender", named.toArray(String[]::new));
        }
        return tableOf(title, new Runner(options.build()).run());
    }

    private static Table tableOf(String title, Collection<RunResult> results) {
        Table table = new Table(title, "Contender", "Value", "Thousands a second", "Ratio", "Bytes allocated");
        for (Value value : Value.values()) {
            List<RunResult> ofValue = results.stream()
                    .filter(result -> result.getParams().getParam("value").equals(value.name()))
                    .toList();
            for (RunResult result : ofValue) {
                table.add(
                        Contender.valueOf(result.getParams().getParam("contender"))
                                .label(),
                        value == Value.STRING ? "string" : "object",
                        median(result) / 1_000,
                        median(result) / median(ofValue.get(0)),
                        Objects.requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"))
                                .getScore());
            }
        }
        return table;
    }

    private static double median(RunResult result) {
        return result.getPrimaryResult().getStatistics().getPercentile(50);
    }
}
