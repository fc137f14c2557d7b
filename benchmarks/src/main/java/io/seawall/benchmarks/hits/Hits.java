package io.seawall.benchmarks.hits;

import io.seawall.benchmarks.peers.Contender;
import io.seawall.benchmarks.report.Table;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs the JMH benchmarks, one JVM for each contender and value, and sets each beside the first contender. */
public final class Hits {
    private static final List<Value> BOTH = List.of(Value.values());
    private static final List<Value> STRINGS = List.of(Value.STRING);

    /** Seconds of warm-up for any row but the next kind. */
    private static final int WARM_UP = 10;

    /** For a peer's local hit, which runs little code. */
    private static final int SHORT_WARM_UP = 4;

    private final List<Contender> only;

    private record Work(Class<?> benchmark, int threads, boolean cluster, List<Value> values) {}

    /** Takes the contenders that are named. If none is, each scenario runs all of its own. */
    public Hits(List<Contender> only) {
        this.only = only;
    }

    public String local() throws RunnerException, NoSuchFieldException {
        return table("A local hit: one thread, 10,000 keys", new Work(LocalHit.class, 1, false, BOTH)) + "\n"
                + table("The same with two threads", new Work(LocalHit.class, 2, false, BOTH));
    }

    public String redis() throws RunnerException, NoSuchFieldException {
        return table("A Redis hit: 16 threads, 20,000 keys", new Work(RedisHit.class, 16, false, BOTH)) + "\n"
                + table("The same on a cluster", new Work(RedisHit.class, 16, true, STRINGS));
    }

    public String bulk() throws RunnerException, NoSuchFieldException {
        return table("Reading 100 keys from Redis in one call", new Work(BulkHit.class, 1, false, STRINGS)) + "\n"
                + table("The same on a cluster", new Work(BulkHit.class, 1, true, STRINGS));
    }

    public Table cacheable() throws RunnerException, NoSuchFieldException {
        return table("A hit through @Cacheable: one thread, 100 keys", new Work(CacheableHit.class, 1, false, BOTH));
    }

    private Table table(String title, Work work) throws RunnerException, NoSuchFieldException {
        Table table =
                new Table(title, "Contender", "Value", "Thousands a second", "Ratio", "Bytes allocated", "Warm-up, s");
        for (Value value : work.values) {
            Rates first = null;
            for (Contender contender : contendersOf(work.benchmark)) {
                Rates rates = measure(work, contender, value);
                first = first == null ? rates : first;
                table.add(
                        contender.label(),
                        value == Value.STRING ? "string" : "object",
                        rates.perSecond() / 1_000,
                        rates.perSecond() / first.perSecond(),
                        rates.bytesAllocated(),
                        rates.warmUpSeconds());
            }
        }
        return table;
    }

    private List<Contender> contendersOf(Class<?> benchmark) throws NoSuchFieldException {
        List<Contender> entered = Stream.of(benchmark
                        .getField("contender")
                        .getAnnotation(Param.class)
                        .value())
                .map(Contender::valueOf)
                .toList();
        if (!entered.containsAll(only)) {
            throw new IllegalArgumentException("This scenario has only " + entered + "; name those with --only");
        }
        return only.isEmpty() ? entered : only;
    }

    /** A row that was still warming up when its measurement began gets a second run, with twice the time. */
    private static Rates measure(Work work, Contender contender, Value value) throws RunnerException {
        int warmUp = work.benchmark == LocalHit.class && contender != Contender.SEAWALL ? SHORT_WARM_UP : WARM_UP;
        Rates rates = run(work, contender, value, warmUp);
        return rates.warmUpSeconds() < warmUp ? rates : run(work, contender, value, 2 * warmUp);
    }

    private static Rates run(Work work, Contender contender, Value value, int warmUp) throws RunnerException {
        RunResult result = new Runner(new OptionsBuilder()
                        .include(work.benchmark.getName())
                        .param("contender", contender.name())
                        .param("value", value.name())
                        .param("cluster", String.valueOf(work.cluster))
                        .threads(work.threads)
                        .forks(1)
                        .jvmArgs("-Xms2g", "-Xmx2g", "-XX:+UseG1GC")
                        // JMH does not hand back the iterations that it takes for warm-up.
                        .warmupIterations(0)
                        .measurementIterations(warmUp + Rates.MEASURED_SECONDS)
                        .measurementTime(TimeValue.seconds(1))
                        .addProfiler(GCProfiler.class)
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .runSingle();
        return new Rates(List.copyOf(result.getAggregatedResult().getIterationResults()));
    }
}
