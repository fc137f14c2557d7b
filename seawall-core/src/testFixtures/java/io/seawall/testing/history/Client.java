package io.seawall.testing.history;

import io.seawall.CacheBuilder;
import io.seawall.Delivery;
import io.seawall.Health;
import io.seawall.ReadOptions;
import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.internal.support.Futures;
import io.seawall.spi.Caller;
import io.seawall.testing.history.ConnectionPool.Connection;
import io.seawall.testing.history.Event.Ending;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Calls one node and records what it does. Thread-safe, if each thread brings its own randomness. */
public final class Client {
    private static final long OLDEST_SNAPSHOT = Duration.ofMillis(300).toNanos();
    private static final long HUNG_LOAD = Duration.ofSeconds(25).toNanos();

    private final Workload workload;
    private final History history;
    private final Workload.Delays delays;
    private final int node;
    private final Seawall seawall;
    private final SeawallCache<Integer, Row> cache;
    private final Application application;
    private final @Nullable ConnectionPool pool;
    private volatile boolean mayHavePending;
    private volatile boolean nextLoadHangs;

    /** How a read's loader will behave, if it runs. {@code snapshotAt} is zero if it reads the present. */
    private record Plan(
            int key,
            long readStart,
            long snapshotAt,
            long duration,
            Ending ending,
            Transaction transaction,
            @Nullable Connection connection) {}

    /** What a change is to, in the terms of {@link Event.Change}. */
    private record Target(long id, int key, int version, String scope, String tag) {
        static Target ofGroup(String scope, String tag) {
            return new Target(0, Event.ALL, 0, scope, tag);
        }
    }

    private record InTransaction(Caller.Pool pool, Transaction transaction) implements Caller {
        @Override
        public List<Pool> connections() {
            return List.of(pool);
        }

        @Override
        public boolean loaderFindsOwnConnection() {
            return true;
        }

        @Override
        public boolean hasWritten() {
            return transaction == Transaction.HAS_WRITTEN;
        }

        @Override
        public boolean loadedUncommitted() {
            return transaction.loadsUncommitted();
        }
    }

    Client(
            Workload workload,
            int node,
            Seawall seawall,
            Workload.Delays delays,
            Application application,
            VersionCodec codec) {
        this.delays = delays;
        this.workload = workload;
        this.history = workload.history;
        this.node = node;
        this.seawall = seawall;
        this.application = application;
        this.pool = application.connections() == 0
                ? null
                : new ConnectionPool(history, node, application.connections(), application.poolIsVisible());
        CacheBuilder<Integer, Row> builder = seawall.cache(Workload.CACHE, Integer.class, Row.class)
                .keyCodec(Rows.KEYS)
                .codec(codec);
        if (workload.mix.tags() > 0) {
            builder = builder.tags(Rows::tagsOf);
        }
        if (workload.mix.filter()) {
            builder = builder.existingKeys(() -> workload.database.scan(node, workload.mix.keys()));
        }
        this.cache = (application.hasFallback() ? builder.fallback(key -> Row.FALLBACK) : builder).build();
        history.add(new Event.Started(history.now(), node, application));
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

    /** Ends the node's run: it reads each key in turn, with a loader that reads the present and does not fail. */
    public CompletableFuture<?> readEveryKey() {
        CompletableFuture<?> done = CompletableFuture.completedFuture(true);
        for (int each = 0; each < workload.mix.keys(); each++) {
            int key = each;
            done = done.thenCompose(previous -> readPlainly(key));
        }
        return done.thenRun(
                () -> history.add(new Event.Denials(history.now(), cache.stats().deniedKeys())));
    }

    /** Makes the node's next load take longer than twice any {@code max-wait}. */
    public void hangNextLoad() {
        nextLoadHangs = true;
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
        Workload.Mix mix = workload.mix;
        if (draw >= mix.clears() + mix.changes() + mix.tags()) {
            return pool != null && random.nextDouble() < application.transactions()
                    ? readInTransaction(key, random, pool)
                    : read(key, random, blocking, Transaction.NONE, null);
        }
        String tag =
                draw >= mix.clears() + mix.changes() ? workload.database.commitByTag(key, mix.keys(), random) : null;
        if (tag != null) {
            return change(
                    Target.ofGroup("", tag),
                    blocking ? completed(() -> seawall.invalidateTag(tag)) : () -> seawall.invalidateTagAsync(tag));
        }
        int version = workload.database.commit(key);
        if (draw < mix.clears()) {
            String scope = random.nextBoolean() ? Rows.scopeOf(key) : "";
            return scope.isEmpty()
                    ? change(Target.ofGroup("", ""), blocking ? completed(cache::clear) : cache::clearAsync)
                    : change(Target.ofGroup(scope, ""), () -> cache.clearAsync(scope));
        }
        if (random.nextInt(4) > 0) {
            return change(
                    new Target(0, key, version, "", ""),
                    blocking ? completed(() -> cache.invalidate(key)) : () -> cache.invalidateAsync(key));
        }
        long id = history.now();
        Row row = Rows.of(key, version, id);
        return change(
                new Target(id, key, version, "", ""),
                blocking ? completed(() -> cache.put(key, row)) : () -> cache.putAsync(key, row));
    }

    private CompletableFuture<?> change(Target target, Supplier<CompletableFuture<Delivery>> call) {
        long start = history.begin("node " + node + " changes " + target);
        return attempt(call).handle((delivery, failure) -> {
            history.finish(new Event.Change(
                    target.id,
                    start,
                    history.now(),
                    node,
                    target.key,
                    target.version,
                    target.scope,
                    target.tag,
                    delivery));
            if (delivery == Delivery.DEFERRED) {
                mayHavePending = true;
            }
            return true;
        });
    }

    private CompletableFuture<?> readInTransaction(int key, RandomGenerator random, ConnectionPool connections) {
        int luck = random.nextInt(10);
        Transaction transaction =
                luck == 0 ? Transaction.HAS_WRITTEN : luck == 1 ? Transaction.WRITES_IN_LOADER : Transaction.READS;
        CompletableFuture<Connection> taken = new CompletableFuture<>();
        connections.take(taken::complete);
        // The pause keeps a queue of local hits from becoming a deep recursion.
        return taken.thenCompose(connection ->
                read(key, random, false, transaction, connection).thenRun(() -> delays.runAfter(0, connection::close)));
    }

    private CompletableFuture<?> read(
            int key, RandomGenerator random, boolean blocking, Transaction transaction, @Nullable Connection held) {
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
                luck < 3 ? Ending.FAILED : luck < 4 ? Ending.VETOED : Ending.RETURNED,
                transaction,
                held);
        Caller caller = pool == null || held == null ? Caller.PLAIN : new InTransaction(pool, transaction);
        ReadOptions<Row> storing = ReadOptions.<Row>defaults()
                .by(application.toldToEngine().apply(caller))
                .storeIf(row -> plan.ending != Ending.VETOED);
        ReadOptions<Row> options = age == 0 ? storing : storing.since(nodeTime - age);
        Supplier<CompletableFuture<@Nullable Row>> call = blocking
                ? () -> CompletableFuture.completedFuture(cache.get(key, same -> Futures.resultOf(load(plan)), options))
                : () -> cache.getAsync(key, same -> load(plan), options);
        return recordRead(plan, hotBefore, call);
    }

    private CompletableFuture<?> readPlainly(int key) {
        boolean hotBefore = cache.isHot(key);
        long start = history.begin("node " + node + " reads key " + key);
        Plan plan = new Plan(key, start, 0, 0, Ending.RETURNED, Transaction.NONE, null);
        return recordRead(plan, hotBefore, () -> cache.getAsync(key, same -> load(plan), ReadOptions.defaults()));
    }

    private CompletableFuture<?> recordRead(
            Plan plan, boolean hotBefore, Supplier<CompletableFuture<@Nullable Row>> call) {
        return attempt(call).handle((row, failure) -> {
            Throwable cause = failure == null ? null : Futures.unwrap(failure);
            history.finish(new Event.Read(
                    plan.readStart,
                    history.now(),
                    node,
                    plan.key,
                    hotBefore || cache.isHot(plan.key),
                    plan.transaction,
                    row,
                    cause));
            return true;
        });
    }

    /** Queries through its caller's connection if that is still open, and else waits for one. */
    private CompletableFuture<@Nullable Row> load(Plan plan) {
        long start = history.begin("node " + node + " loads key " + plan.key);
        CompletableFuture<@Nullable Row> result = new CompletableFuture<>();
        Consumer<Connection> queryThrough = connection -> {
            connection.beginQuery();
            query(plan, start, connection::endQuery, result);
        };
        if (pool == null) {
            query(plan, start, () -> {}, result);
        } else if (plan.connection != null && plan.connection.isOpen()) {
            queryThrough.accept(plan.connection);
        } else {
            pool.take(queryThrough.andThen(Connection::close));
        }
        return result;
    }

    /** Reads the row first and takes its time afterwards, which gives a change the most room to overtake it. */
    private void query(Plan plan, long start, Runnable onEnd, CompletableFuture<@Nullable Row> result) {
        int version = plan.snapshotAt != 0
                ? workload.database.versionAt(plan.key, plan.snapshotAt)
                : workload.database.present(plan.key, start);
        long duration = nextLoadHangs ? HUNG_LOAD : plan.duration;
        nextLoadHangs = false;
        delays.runAfter(duration, () -> {
            history.finish(new Event.Load(
                    start,
                    start,
                    history.now(),
                    node,
                    plan.key,
                    version,
                    plan.readStart,
                    plan.snapshotAt,
                    plan.transaction,
                    plan.ending));
            onEnd.run();
            if (plan.ending == Ending.FAILED) {
                result.completeExceptionally(new LoaderFailure(start));
            } else {
                result.complete(Rows.of(plan.key, version, start));
            }
        });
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
