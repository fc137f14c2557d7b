package io.seawall.benchmarks;

import static io.seawall.benchmarks.peers.Contender.JETCACHE;
import static io.seawall.benchmarks.peers.Contender.JETCACHE_REFRESH;
import static io.seawall.benchmarks.peers.Contender.RECIPE;
import static io.seawall.benchmarks.peers.Contender.REDISSON;
import static io.seawall.benchmarks.peers.Contender.SEAWALL;
import static io.seawall.benchmarks.peers.Contender.SEAWALL_BACKGROUND;
import static io.seawall.benchmarks.peers.Contender.SPRING;

import io.seawall.benchmarks.changes.AbsentKeys;
import io.seawall.benchmarks.changes.Bursts;
import io.seawall.benchmarks.changes.Clears;
import io.seawall.benchmarks.changes.Tags;
import io.seawall.benchmarks.fleet.Crowds;
import io.seawall.benchmarks.fleet.Detection;
import io.seawall.benchmarks.fleet.Growth;
import io.seawall.benchmarks.fleet.Staleness;
import io.seawall.benchmarks.fleet.Stampedes;
import io.seawall.benchmarks.harm.Harm;
import io.seawall.benchmarks.hits.Hits;
import io.seawall.benchmarks.hits.WarmKeys;
import io.seawall.benchmarks.limit.LoadLimits;
import io.seawall.benchmarks.outage.Outages;
import io.seawall.benchmarks.peers.Contender;
import io.seawall.benchmarks.sizing.CacheHeap;
import io.seawall.benchmarks.sizing.DetectionCost;
import io.seawall.benchmarks.sizing.DetectionQuality;
import io.seawall.benchmarks.sizing.FleetGrowth;
import io.seawall.benchmarks.values.LargeValues;
import io.seawall.benchmarks.values.Misses;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.logging.LogManager;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The entry point of {@code ./benchmark}. */
@Command(name = "benchmark", description = "Measures Seawall beside its peers, and prints Markdown tables.")
public final class Main implements Callable<Integer> {

    enum Scenario {
        LOCAL,
        REDIS,
        BULK,
        CACHEABLE,
        ZIPF,
        MISS,
        LARGE,
        STAMPEDE,
        STEADY,
        DELAYED,
        RACE,
        MESSAGES,
        FROZEN,
        CHURN,
        TRACE,
        DETECTION,
        NODES,
        KEYS,
        HEAP,
        HARM,
        LIMIT,
        CLEAR,
        TAGS,
        FILTER,
        CHANGES,
        ACCURACY,
        DETECTION_DELAY,
        COMMANDS,
        CLUSTER_COMMANDS,
        MANY,
        GROWTH,
        OUTAGE_FREEZE,
        OUTAGE_MESSAGE,
        OUTAGE_MINUTE
    }

    @Parameters(
            paramLabel = "SCENARIO",
            description = "Any of ${COMPLETION-CANDIDATES}; if none is named, all up to HEAP.")
    private List<Scenario> scenarios = List.copyOf(EnumSet.range(Scenario.LOCAL, Scenario.HEAP));

    @Option(names = "--only", split = ",", paramLabel = "CONTENDER", description = "Any of ${COMPLETION-CANDIDATES}.")
    private List<Contender> only = List.of();

    @Option(
            names = "--trace",
            paramLabel = "FILE",
            description = "A time_ms,key,op CSV for the scenarios TRACE and ACCURACY.")
    private @Nullable Path trace;

    @Option(
            names = "--freeze-after",
            split = ",",
            paramLabel = "MS",
            description = "For OUTAGE_FREEZE: the times from the start of a reload to the freeze.")
    private List<Integer> freezeAfter = List.of(25, 300, 700, 1_100, 1_450);

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    @SuppressWarnings("UnusedVariable") // Picocli reads it.
    private boolean help;

    private Main() {}

    public static void main(String[] arguments) {
        // The faults are on purpose, and so are the warnings that they would print between the tables.
        LogManager.getLogManager().reset();
        // The peers leave threads behind.
        System.exit(new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        System.out.printf(
                "Java %s, %s on %s, %d cores%n%n",
                Runtime.version(),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                Runtime.getRuntime().availableProcessors());
        for (Scenario scenario : scenarios) {
            System.out.println(run(scenario));
        }
        return 0;
    }

    private Object run(Scenario scenario) throws Exception {
        List<Contender> usual = chosen(RECIPE, SPRING, JETCACHE, REDISSON, SEAWALL);
        List<Contender> withRefresh =
                chosen(RECIPE, SPRING, JETCACHE, JETCACHE_REFRESH, REDISSON, SEAWALL, SEAWALL_BACKGROUND);
        return switch (scenario) {
            case LOCAL -> new Hits(only).local();
            case REDIS -> new Hits(only).redis();
            case BULK -> new Hits(only).bulk();
            case CACHEABLE -> new Hits(only).cacheable();
            case ZIPF -> WarmKeys.run(chosen(JETCACHE, REDISSON, SEAWALL));
            case MISS -> Misses.run();
            case LARGE -> LargeValues.run();
            case STAMPEDE -> Stampedes.run(usual);
            case STEADY -> Crowds.steady(withRefresh, null);
            case DELAYED -> Crowds.steady(chosen(RECIPE, JETCACHE_REFRESH, SEAWALL), Duration.ofMillis(1));
            case RACE -> Staleness.race(usual);
            case MESSAGES -> Staleness.messages(chosen(JETCACHE, REDISSON, SEAWALL));
            case FROZEN -> Crowds.frozen(chosen(RECIPE, SPRING, JETCACHE, JETCACHE_REFRESH, REDISSON, SEAWALL));
            case CHURN -> Crowds.churn(chosen(RECIPE, JETCACHE, REDISSON, SEAWALL));
            case TRACE ->
                trace == null
                        ? "The trace was not played; name one with --trace.\n"
                        : Crowds.trace(chosen(RECIPE, JETCACHE, REDISSON, SEAWALL), trace);
            case DETECTION -> Detection.run();
            case NODES -> Growth.nodes();
            case KEYS -> Growth.keys();
            case HEAP ->
                printed(() -> {
                    CacheHeap.print();
                    DetectionCost.heap();
                });
            case HARM -> Harm.run();
            case LIMIT -> LoadLimits.run();
            case CLEAR -> Clears.run();
            case TAGS -> Tags.run();
            case FILTER -> AbsentKeys.run();
            case CHANGES -> Bursts.run();
            case ACCURACY -> printed(() -> DetectionQuality.accuracy(trace));
            case DETECTION_DELAY -> printed(DetectionQuality::delay);
            case COMMANDS -> printed(() -> DetectionCost.commands(false));
            case CLUSTER_COMMANDS -> printed(() -> DetectionCost.commands(true));
            case MANY -> printed(DetectionCost::manyHotKeys);
            case GROWTH -> FleetGrowth.run();
            case OUTAGE_FREEZE ->
                printed(() -> {
                    for (int millis : freezeAfter) {
                        Outages.freeze(millis);
                    }
                });
            case OUTAGE_MESSAGE -> printed(Outages::lostMessage);
            case OUTAGE_MINUTE -> printed(Outages::minute);
        };
    }

    /** Runs a scenario that prints its own lines, and returns a last line that says how busy the machine was. */
    private static String printed(PrintingScenario scenario) throws InterruptedException {
        scenario.run();
        return String.format(
                "Load average: %.1f%n",
                ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage());
    }

    private interface PrintingScenario {
        void run() throws InterruptedException;
    }

    private List<Contender> chosen(Contender... usual) {
        return only.isEmpty() ? List.of(usual) : only;
    }
}
