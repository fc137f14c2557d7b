package io.seawall.testing.history;

import io.seawall.Delivery;
import io.seawall.Health;
import io.seawall.ReadOptions;
import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.internal.support.Futures;
import io.seawall.testing.history.Event.Ending;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Calls one node and records what it does. Thread-safe, if each thread brings its own randomness. */
public final class Client {
    private static final long OLDEST_SNAPSHOT = Duration.ofMillis(300).toNanos();

    private final Workload workload;
    private final History history;
    private final Workload.Delays delays;
    private final int node;
    private final Seawall seawall;
    private final SeawallCache<Integer, Row> cache;
    private volatile boolean mayHavePending;

    /** How a read's loader will behave, if it runs. {@code snapshotAt} is zero if it reads the present. */
    private record Plan(int key, long readStart, long snapshotAt, long duration, Ending ending) {}

    Client(Workload workload, int node, Seawall seawall, Workload.Delays delays) {
        this.delays = delays;
        this.workload = workload;
        this.history = workload.history;
        this.node = node;
        this.seawall = seawall;
        this.cache = seawall.cache(Workload.CACHE, Integer.class, Row.class).build();
        switchTo(Map.of("jitter", "0%"));
    }

    /** Starts one operation through the asynchronous API. The future ends with it, and never fails. */
    public CompletableFuture<?> step(RandomGenerator random) {
        return step(random, false);
    }

    /** Runs one operation through the blocking API. */
    public void stepBlocking(RandomGenerator random) {
        step(random, true).join();
    }

    /** Reads each key in turn, with a loader that reads the present and does not fail. */
    public void readEveryKey() {
        for (int key = 0; key < workload.mix.keys(); key++) {
            boolean hotBefore = cache.isHot(key);
            Plan plan = new Plan(key, history.begin("node " + node + " reads key " + key), 0, 0, Ending.RETURNED);
            recordRead(plan, hotBefore, () -> cache.getAsync(plan.key, same -> load(plan), ReadOptions.defaults()))
                    .join();
        }
    }

    public void switchSettings(RandomGenerator random) {
        switchTo(Workload.anySettings(random));
    }

    /** Replaces the live settings of the cache, named without their prefix. */
    public synchronized void switchTo(Map<String, String> settings) {
        Map<String, String> live = new HashMap<>();
        settings.forEach((name, value) -> live.put("caches." + Workload.CACHE + "." + name, value));
        long start = history.now();
        seawall.reconfigure(live);
        history.add(new Event.Switch(start, history.now(), node, cache.settings(), settings.toString()));
    }

    private CompletableFuture<?> step(RandomGenerator random, boolean blocking) {
        noteIfNothingPending();
        int key = workload.anyKey(random);
        double draw = random.nextDouble();
        if (draw >= workload.mix.clears() + workload.mix.changes()) {
            return read(key, random, blocking);
        }
        int version = workload.database.commit(key);
        if (draw < workload.mix.clears()) {
            return change(0, Event.ALL, version, blocking ? completed(cache::clear) : cache::clearAsync);
        }
        if (random.nextInt(4) > 0) {
            return change(
                    0,
                    key,
                    version,
                    blocking ? completed(() -> cache.invalidate(key)) : () -> cache.invalidateAsync(key));
        }
        long id = history.now();
        Row row = VersionedDatabase.rowOf(key, version, id);
        return change(
                id, key, version, blocking ? completed(() -> cache.put(key, row)) : () -> cache.putAsync(key, row));
    }

    private CompletableFuture<?> change(long id, int key, int version, Supplier<CompletableFuture<Delivery>> call) {
        long start = history.begin("node " + node + " changes key " + key);
        return attempt(call).handle((delivery, failure) -> {
            history.finish(new Event.Change(id, start, history.now(), node, key, version, delivery));
            if (delivery == Delivery.DEFERRED) {
                mayHavePending = true;
            }
            return true;
        });
    }

    private CompletableFuture<?> read(int key, RandomGenerator random, boolean blocking) {
        boolean hotBefore = cache.isHot(key);
        // The node's clock is read first, so that the snapshot is no older than the node is told.
        long nodeTime = seawall.nanoTime();
        long start = history.begin("node " + node + " reads key " + key);
        long age = random.nextInt(20) == 0 ? random.nextLong(1, OLDEST_SNAPSHOT) : 0;
        Duration longest = random.nextInt(50) == 0 ? workload.mix.slowLoad() : workload.mix.usualLoad();
        int luck = random.nextInt(100);
        Plan plan = new Plan(
                key,
                start,
                age == 0 ? 0 : Math.max(1, start - age),
                random.nextLong(longest.toNanos() + 1),
                luck < 3 ? Ending.FAILED : luck < 4 ? Ending.VETOED : Ending.RETURNED);
        ReadOptions<Row> storing = ReadOptions.<Row>defaults().storeIf(row -> plan.ending != Ending.VETOED);
        ReadOptions<Row> options = age == 0 ? storing : storing.since(nodeTime - age);
        Supplier<CompletableFuture<@Nullable Row>> call = blocking
                ? () -> CompletableFuture.completedFuture(cache.get(key, same -> Futures.resultOf(load(plan)), options))
                : () -> cache.getAsync(key, same -> load(plan), options);
        return recordRead(plan, hotBefore, call);
    }

    private CompletableFuture<?> recordRead(
            Plan plan, boolean hotBefore, Supplier<CompletableFuture<@Nullable Row>> call) {
        return attempt(call).handle((row, failure) -> {
            Throwable cause = failure == null ? null : Futures.unwrap(failure);
            history.finish(new Event.Read(
                    plan.readStart, history.now(), node, plan.key, hotBefore || cache.isHot(plan.key), row, cause));
            return true;
        });
    }

    /** Reads the row first and takes its time afterwards, which gives a change the most room to overtake it. */
    private CompletableFuture<@Nullable Row> load(Plan plan) {
        long start = history.begin("node " + node + " loads key " + plan.key);
        boolean snapshot = plan.snapshotAt != 0;
        int version = snapshot
                ? workload.database.versionAt(plan.key, plan.snapshotAt)
                : workload.database.present(plan.key, start);
        CompletableFuture<@Nullable Row> result = new CompletableFuture<>();
        delays.runAfter(plan.duration, () -> {
            history.finish(new Event.Load(
                    start, start, history.now(), node, plan.key, version, plan.readStart, snapshot, plan.ending));
            if (plan.ending == Ending.FAILED) {
                result.completeExceptionally(new LoaderFailure(start));
            } else {
                result.complete(VersionedDatabase.rowOf(plan.key, version, start));
            }
        });
        return result;
    }

    /** Health covers the changes that ended before the call. They were delivered before it returned. */
    private void noteIfNothingPending() {
        if (mayHavePending) {
            long asked = history.now();
            if (seawall.health().problems().stream().noneMatch(found -> found.kind() == Health.Kind.CHANGES_DEFERRED)) {
                mayHavePending = false;
                history.add(new Event.NothingPending(asked, history.now(), node));
            }
        }
    }

    private static Supplier<CompletableFuture<Delivery>> completed(Supplier<Delivery> call) {
        return () -> CompletableFuture.completedFuture(call.get());
    }

    private static <T extends @Nullable Object> CompletableFuture<T> attempt(Supplier<CompletableFuture<T>> call) {
        try {
            return call.get();
        } catch (RuntimeException failure) {
            return CompletableFuture.failedFuture(failure);
        }
    }
}
