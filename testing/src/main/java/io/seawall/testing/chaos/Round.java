package io.seawall.testing.chaos;

import io.seawall.Health;
import io.seawall.Seawall;
import io.seawall.redis.RedisStore;
import io.seawall.testing.Polling;
import io.seawall.testing.history.Checker;
import io.seawall.testing.history.Client;
import io.seawall.testing.history.Event;
import io.seawall.testing.history.History;
import io.seawall.testing.history.Report;
import io.seawall.testing.history.Tolerance;
import io.seawall.testing.history.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One history: fresh servers, a database and nodes, under a schedule of faults. The seed fixes the faults and each
 * caller's operations, but not how real threads and processes interleave. Odd seeds have client tracking.
 *
 * @param faults how many to inflict; every kind is used before any is repeated, and the last is a freeze that
 *     outlasts the timeout
 */
record Round(Setup setup, long seed, int faults, Pace pace) {
    static final int NODES = 3;

    private static final int CALLERS_PER_NODE = 3;
    private static final int ASYNC_CALLS_AT_ONCE = 16;
    private static final long CALLER_BURST = Duration.ofMillis(1).toNanos();
    private static final long CALLER_REST = Duration.ofMillis(20).toNanos();
    private static final long MOST_TURNS_PER_CALLER = 20_000;

    /**
     * How much a round expects of the machine.
     *
     * @param timeout the nodes' {@code redis.timeout}
     * @param longCalm the rest after one fault in four; only what outlasts the recovery is checked with no excuse
     */
    record Pace(Duration timeout, Tolerance tolerance, Duration longCalm) {}

    Report play() {
        List<Seawall> nodes = new ArrayList<>();
        // One thread for each caller, and two that end loads and switch settings.
        ScheduledExecutorService threads = Executors.newScheduledThreadPool(NODES * CALLERS_PER_NODE + 2);
        try (Deployment redis = setup.start(seed % 2 == 1);
                H2Table table = new H2Table()) {
            try {
                IntStream.range(0, NODES).forEach(node -> nodes.add(connect(redis.uri(node))));
                Polling.until(
                        "the nodes to connect",
                        () -> nodes.stream().noneMatch(node -> node.health().isDegraded()));
                return Checker.check(seed, record(redis, table, nodes, threads), pace.tolerance);
            } finally {
                threads.shutdownNow();
                nodes.forEach(Seawall::close);
            }
        } catch (RuntimeException e) {
            throw new IllegalStateException("Seed " + seed + " on " + setup + " did not run to its end", e);
        }
    }

    private History record(Deployment redis, H2Table table, List<Seawall> nodes, ScheduledExecutorService threads) {
        SplittableRandom random = new SplittableRandom(seed);
        History history = new History(System::nanoTime);
        Workload workload = new Workload(
                history, mix(), (nanos, task) -> threads.schedule(task, nanos, TimeUnit.NANOSECONDS), table);
        List<Client> clients = nodes.stream().map(workload::join).toList();

        AtomicBoolean calling = new AtomicBoolean(true);
        List<CompletableFuture<Void>> callers = new ArrayList<>();
        for (int i = 0; i < NODES * CALLERS_PER_NODE; i++) {
            Client client = clients.get(i % NODES);
            RandomGenerator own = random.split();
            callers.add(CompletableFuture.runAsync(() -> call(client, own, calling), threads));
        }
        RandomGenerator switches = random.split();
        threads.scheduleWithFixedDelay(
                () -> clients.get(switches.nextInt(NODES)).switchSettings(switches), 1, 1, TimeUnit.SECONDS);

        try (JvmPauses jvmPauses = new JvmPauses(history, pace.timeout.dividedBy(2))) {
            inflict(redis, new FaultContext(history, workload, random));
            calling.set(false);
            Polling.until("the callers to return", () -> callers.stream().allMatch(CompletableFuture::isDone));
            callers.forEach(CompletableFuture::join);
            Polling.until("the last loads to end", () -> history.unfinished().isEmpty());
            Polling.until("the nodes to recover", () -> nodes.stream().allMatch(Round::hasRecovered));
            history.add(new Event.Recovered(history.now()));
            FaultContext.sleep(Workload.LONGEST_LAG.toMillis());
            clients.forEach(client -> client.readEveryKey().join());
            Polling.until("the last reloads to end", () -> history.unfinished().isEmpty());
        } finally {
            calling.set(false);
        }
        return history;
    }

    private void inflict(Deployment redis, FaultContext context) {
        List<Consumer<FaultContext>> deck = new ArrayList<>();
        context.pause(1_000, 2_000);
        for (int left = faults; left > 0; left--) {
            if (deck.isEmpty()) {
                deck.addAll(redis.faults());
                deck.add(any -> any.evictFrom(redis.anyPrimary(any)));
            }
            if (left == 1) {
                context.freeze(redis.anyPrimary(context), pace.timeout.plusSeconds(1));
            } else {
                deck.remove(context.random().nextInt(deck.size())).accept(context);
            }
            if (left % 4 == 1) {
                FaultContext.sleep(pace.longCalm.toMillis());
            } else {
                context.pause(100, 1_500);
            }
        }
    }

    /** Few keys make races; many leave an old value in place for long enough to be seen. */
    private Workload.Mix mix() {
        Duration usual = Duration.ofMillis(3);
        Duration slow = Duration.ofMillis(300);
        return switch (Math.floorMod(seed, 3)) {
            case 0 -> new Workload.Mix(8, 0.01, 0.0001, 0.003, false, usual, slow);
            case 1 -> new Workload.Mix(200, 0.005, 0.00005, 0.001, true, usual, slow);
            default -> new Workload.Mix(40, 0.002, 0, 0, true, usual, slow);
        };
    }

    private Seawall connect(String uri) {
        return Seawall.builder()
                .store(RedisStore.connect(uri))
                .settings(Map.of("namespace", FaultContext.NAMESPACE, "redis.timeout", pace.timeout))
                .build();
    }

    private static void call(Client client, RandomGenerator random, AtomicBoolean calling) {
        long rested = System.nanoTime();
        for (long turn = 0; turn < MOST_TURNS_PER_CALLER && calling.get(); turn++) {
            if (random.nextBoolean()) {
                client.stepBlocking(random);
            } else {
                Stream.generate(() -> client.step(random))
                        .limit(ASYNC_CALLS_AT_ONCE)
                        .toList()
                        .forEach(CompletableFuture::join);
            }
            if (System.nanoTime() - rested > CALLER_BURST) {
                LockSupport.parkNanos(CALLER_REST);
                rested = System.nanoTime();
            }
        }
    }

    /** A refusal is shown for a while after it has ended. */
    private static boolean hasRecovered(Seawall node) {
        return node.health().problems().stream().allMatch(problem -> problem.kind() == Health.Kind.STORE_REFUSING);
    }
}
