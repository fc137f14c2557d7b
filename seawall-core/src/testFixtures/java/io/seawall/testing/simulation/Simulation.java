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
import java.util.function.UnaryOperator;
import java.util.logging.Level;
import java.util.logging.Logger;

/** One schedule: a fleet, its operations, switches of settings and faults, all drawn from a seed. Odd seeds have client tracking. */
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
    private final Kind kind;

    /** What a set of schedules is like. */
    enum Kind {
        /** Few keys, so that calls race, under all faults and settings. */
        MIXED,
        /** As {@link #MIXED}, with nodes that cannot decode each other's values. */
        TWO_VERSIONS,
        /** Many keys with long lives, and faults that lose changes. What a lost change leaves behind stays to be seen. */
        LOSSES
    }

    /** What a test puts around each node's store, and around each caller, to take a safeguard away. */
    record Defect(UnaryOperator<StoreClient> store, UnaryOperator<Caller> caller, SimulatedTracking.Flaw tracking) {
        static final Defect NONE = new Defect(UnaryOperator.identity(), UnaryOperator.identity());

        Defect(UnaryOperator<StoreClient> store, UnaryOperator<Caller> caller) {
            this(store, caller, SimulatedTracking.Flaw.NONE);
        }
    }

    private Simulation(long seed, Kind kind) {
        this.kind = kind;
        random = new SplittableRandom(seed);
        servers = new Servers(
                clock, random.nextBoolean() ? MemoryReplicas.onShards(clock) : MemoryReplicas.onHotStore(clock));
        length = Duration.ofSeconds(kind == Kind.LOSSES ? oneOf(1, 3, 3, 12) : oneOf(1, 3, 3, 8, 8, 40))
                .toNanos();
    }

    /** Takes the number of schedules and the first seed, prints the report, and fails if a guarantee was broken. */
    public static void main(String[] args) {
        if (args.length != 2) {
            throw new IllegalArgumentException("Give the number of schedules and the first seed, such as: 10000 1");
        }
        long firstSeed = Long.parseLong(args[1]);
        int schedules = Integer.parseInt(args[0]);
        for (Kind kind : Kind.values()) {
            long started = System.nanoTime();
            int count = kind == Kind.MIXED ? schedules : schedules / 2;
            Report report = check(kind, firstSeed, count, Defect.NONE);
            report.assertClean();
            long seconds = Duration.ofNanos(System.nanoTime() - started).toSeconds();
            System.out.printf("%s, %d schedules in %d s: %s%n%n", kind, count, seconds, report);
        }
    }

    /** Runs and checks the schedules of consecutive seeds. */
    static Report check(Kind kind, long firstSeed, int schedules, Defect defect) {
        Logger log = Logger.getLogger("io.seawall");
        Level before = log.getLevel();
        log.setLevel(Level.SEVERE);
        try {
            Report total = new Report();
            for (long seed = firstSeed; seed < firstSeed + schedules; seed++) {
                total.add(Checker.check(seed, run(kind, seed, defect), TOLERANCE));
            }
            // Two versions load beside each other, with no lease.
            return kind == Kind.TWO_VERSIONS ? total.without(Guarantee.ONE_LOAD) : total;
        } finally {
            log.setLevel(before);
        }
    }

    static History run(Kind kind, long seed, Defect defect) {
        try {
            Simulation simulation = new Simulation(seed, kind);
            simulation.servers.tracking = seed % 2 == 0 ? null : defect.tracking();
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
        Workload.Mix mix = kind == Kind.LOSSES ? manyKeys() : fewKeys();
        servers.makesEntriesForChanges = kind != Kind.LOSSES && random.nextBoolean();
        Workload workload = new Workload(history, mix, (nanos, task) -> clock.schedule(task, nanos));
        long sharedSettings = random.nextLong();
        boolean defaults = random.nextInt(5) < (kind == Kind.LOSSES ? 4 : 1);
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
            VersionCodec codec =
                    kind == Kind.TWO_VERSIONS ? new VersionCodec(count % 2, random.nextInt(3) > 0) : VersionCodec.ONLY;
            Client client = workload.join(node, (nanos, task) -> store.host.schedule(task, nanos), application, codec);
            if (!defaults) {
                client.switchSettings(new SplittableRandom(sharedSettings));
            }
            stores.add(store);
            clients.add(client);
        }
    }

    private Workload.Mix fewKeys() {
        return new Workload.Mix(
                oneOf(1, 2, 4, 8),
                oneOf(1, 5, 25) / 100.0,
                oneOf(0, 0, 1, 4) / 100.0,
                oneOf(0, 0, 1, 10) / 100.0,
                random.nextInt(3) == 0,
                Duration.ofMillis(oneOf(2, 30, 300)),
                Duration.ofMillis(oneOf(30, 1_500, 5_000)));
    }

    private Workload.Mix manyKeys() {
        return new Workload.Mix(
                oneOf(12, 48),
                oneOf(3, 20) / 100.0,
                oneOf(0, 0, 1) / 100.0,
                oneOf(0, 5) / 100.0,
                random.nextInt(3) > 0,
                Duration.ofMillis(oneOf(2, 30)),
                Duration.ofMillis(300));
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
        boolean losses = kind == Kind.LOSSES;
        for (int faults = losses ? oneOf(1, 1, 2, 4) : oneOf(0, 1, 3, 6, 12); faults > 0; faults--) {
            clock.schedule(losses ? faultInjector::loseChanges : faultInjector::strike, random.nextLong(length));
        }
    }

    private void play() {
        clock.advance(Duration.ofNanos(length + LONGEST_BURST));
        awaitEnd();
        // An old value that a late fault has left behind has no excuse after this.
        clock.advance(TOLERANCE.recovery().plus(Workload.LONGEST_LAG));
        clients.forEach(Client::readEveryKey);
        awaitEnd();
    }

    private void awaitEnd() {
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
