package io.seawall.testing.simulation;

import io.seawall.Seawall;
import io.seawall.internal.node.NodeBuilder;
import io.seawall.spi.Caller;
import io.seawall.spi.StoreClient;
import io.seawall.testing.ManualScheduler;
import io.seawall.testing.MemoryReplicas;
import io.seawall.testing.history.Application;
import io.seawall.testing.history.Checker;
import io.seawall.testing.history.Client;
import io.seawall.testing.history.History;
import io.seawall.testing.history.Report;
import io.seawall.testing.history.Tolerance;
import io.seawall.testing.history.VersionCodec;
import io.seawall.testing.history.Violation.Guarantee;
import io.seawall.testing.history.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import java.util.logging.Level;
import java.util.logging.Logger;

/** One schedule: a fleet, its operations, switches of settings and faults, all drawn from a seed. */
public final class Simulation {
    private static final int OPERATIONS = 500;
    private static final int LARGEST_BURST = 20;
    private static final long LONGEST_BURST = Duration.ofMillis(40).toNanos();
    private static final Duration TIME_TO_END = Duration.ofMinutes(4);

    /** Recovery is a command that times out, the journal's longest pause, and a few round trips. */
    private static final Tolerance TOLERANCE = new Tolerance(Duration.ofMillis(850), Duration.ofMillis(15));

    private final ManualScheduler clock = new ManualScheduler();
    private final History history = new History(clock::nanoTime);
    private final List<SimulatedStore> stores = new ArrayList<>();
    private final List<Client> clients = new ArrayList<>();
    private final SplittableRandom random;
    private final Servers servers;
    private final long length;
    private final boolean rollingDeploy;

    /** What a test puts around each node's store, and around each caller, to take a safeguard away. */
    record Defect(UnaryOperator<StoreClient> store, UnaryOperator<Caller> caller) {
        static final Defect NONE = new Defect(UnaryOperator.identity(), UnaryOperator.identity());
    }

    private Simulation(long seed, boolean rollingDeploy) {
        this.rollingDeploy = rollingDeploy;
        random = new SplittableRandom(seed);
        servers = new Servers(
                clock, random.nextBoolean() ? MemoryReplicas.onShards(clock) : MemoryReplicas.onHotStore(clock));
        length = Duration.ofSeconds(oneOf(1, 3, 3, 8, 8, 40)).toNanos();
    }

    /** Takes the number of schedules and the first seed, prints the report, and fails if a guarantee was broken. */
    public static void main(String[] args) {
        if (args.length != 2) {
            throw new IllegalArgumentException("Give the number of schedules and the first seed, such as: 10000 1");
        }
        long started = System.nanoTime();
        long firstSeed = Long.parseLong(args[1]);
        int schedules = Integer.parseInt(args[0]);
        Report report = check(firstSeed, schedules, Defect.NONE);
        report.assertClean();
        Report deploys = checkRollingDeploys(firstSeed, schedules / 2);
        deploys.assertClean();
        System.out.println(args[0] + " schedules in "
                + Duration.ofNanos(System.nanoTime() - started).toSeconds() + " s");
        System.out.println(report);
        System.out.println("And " + schedules / 2 + " with two versions of the application:");
        System.out.println(deploys);
    }

    /** Runs and checks the schedules of consecutive seeds. */
    static Report check(long firstSeed, int schedules, Defect defect) {
        return check(firstSeed, schedules, seed -> run(seed, defect));
    }

    /** As {@link #check}, with nodes that cannot decode each other's values. They load beside each other, with no lease. */
    static Report checkRollingDeploys(long firstSeed, int schedules) {
        return check(firstSeed, schedules, seed -> run(seed, Defect.NONE, true)).without(Guarantee.ONE_LOAD);
    }

    private static Report check(long firstSeed, int schedules, LongFunction<History> schedule) {
        Logger log = Logger.getLogger("io.seawall");
        Level before = log.getLevel();
        log.setLevel(Level.SEVERE);
        try {
            Report total = new Report();
            for (long seed = firstSeed; seed < firstSeed + schedules; seed++) {
                total.add(Checker.check(seed, schedule.apply(seed), TOLERANCE));
            }
            return total;
        } finally {
            log.setLevel(before);
        }
    }

    static History run(long seed, Defect defect) {
        return run(seed, defect, false);
    }

    private static History run(long seed, Defect defect, boolean rollingDeploy) {
        try {
            Simulation simulation = new Simulation(seed, rollingDeploy);
            simulation.buildFleet(defect);
            simulation.plan();
            simulation.play();
            return simulation.history;
        } catch (RuntimeException crash) {
            throw new AssertionError("Seed " + seed + " threw", crash);
        }
    }

    /** The nodes own no thread and no connection, so they need no closing. */
    private void buildFleet(Defect defect) {
        Workload.Mix mix = new Workload.Mix(
                oneOf(1, 2, 4, 8),
                oneOf(1, 5, 25) / 100.0,
                oneOf(0, 0, 1, 4) / 100.0,
                Duration.ofMillis(oneOf(2, 30, 300)),
                Duration.ofMillis(oneOf(30, 1_500, 5_000)));
        Workload workload = new Workload(history, mix, (nanos, task) -> clock.schedule(task, nanos));
        long sharedSettings = random.nextLong();
        boolean defaults = random.nextInt(5) == 0;
        int connections = oneOf(0, 2, 4, 10);
        double transactions = oneOf(10, 50, 90) / 100.0;
        for (int count = random.nextInt(2, 5); count > 0; count--) {
            SimulatedStore store = new SimulatedStore(clock, servers, random.split());
            Seawall node = new NodeBuilder()
                    .store(() -> defect.store().apply(store))
                    .scheduler(store.host)
                    .executor(store.host)
                    .random(random.split())
                    .build();
            store.host.setImmediate(false);
            Application application = new Application(
                    connections, random.nextInt(3) > 0, transactions, random.nextInt(3) == 0, defect.caller());
            VersionCodec codec = rollingDeploy ? new VersionCodec(count % 2, random.nextInt(3) > 0) : VersionCodec.ONLY;
            Client client = workload.join(node, (nanos, task) -> store.host.schedule(task, nanos), application, codec);
            if (!defaults) {
                client.switchSettings(new SplittableRandom(sharedSettings));
            }
            stores.add(store);
            clients.add(client);
        }
    }

    private void plan() {
        for (int planned = 0; planned < OPERATIONS; ) {
            long burst = random.nextLong(length);
            for (int size = random.nextInt(1, LARGEST_BURST); size > 0 && planned < OPERATIONS; size--, planned++) {
                onAnyNode(
                        burst + random.nextLong(LONGEST_BURST),
                        node -> clients.get(node).step(random));
            }
        }
        for (int switches = oneOf(0, 1, 6); switches > 0; switches--) {
            onAnyNode(random.nextLong(length), node -> clients.get(node).switchSettings(random));
        }
        for (int hangs = oneOf(0, 0, 1, 3); hangs > 0; hangs--) {
            onAnyNode(random.nextLong(length), node -> clients.get(node).hangNextLoad());
        }
        FaultInjector faultInjector = new FaultInjector(clock, random.split(), history, servers, stores);
        for (int faults = oneOf(0, 1, 3, 6, 12); faults > 0; faults--) {
            clock.schedule(faultInjector::strike, random.nextLong(length));
        }
    }

    private void play() {
        clock.advance(Duration.ofNanos(length + LONGEST_BURST));
        while (!history.unfinished().isEmpty() && clock.nanoTime() < length + TIME_TO_END.toNanos()) {
            clock.advance(Duration.ofMillis(250));
        }
    }

    private void onAnyNode(long time, IntConsumer action) {
        int node = random.nextInt(stores.size());
        stores.get(node).host.schedule(() -> action.accept(node), time);
    }

    private int oneOf(int... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
