package io.seawall.internal;

import io.seawall.CacheBuilder;
import io.seawall.CacheStats;
import io.seawall.FleetSettings;
import io.seawall.Health;
import io.seawall.HotKey;
import io.seawall.Seawall;
import io.seawall.ValueType;
import io.seawall.internal.fleet.BoardWatcher;
import io.seawall.internal.ops.PreheatWorker;
import io.seawall.internal.ops.Reported;
import io.seawall.internal.ops.Reporter;
import io.seawall.internal.read.CacheState;
import io.seawall.internal.settings.LayeredSettings;
import io.seawall.internal.settings.SettingInForce;
import io.seawall.internal.support.Environment;
import io.seawall.internal.support.Futures;
import io.seawall.spi.Notices;
import io.seawall.spi.Scheduler;
import io.seawall.spi.Store;
import io.seawall.spi.StoreContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A {@link Seawall}: it joins a store, its settings and its caches, and ends them together. */
final class Node implements Seawall, StoreContext, NodeView, Reported {
    private static final long SWEEP_EVERY = Duration.ofSeconds(5).toNanos();
    private static final long RECONNECT_GRACE = Duration.ofSeconds(2).toNanos();

    private final Store store;
    private final Environment environment;
    private final BoardWatcher watcher;
    private final Caches caches;
    private final Reporter reporter;
    private final PreheatWorker preheatWorker;
    private final List<Runnable> shutdown;
    private final AtomicBoolean closed = new AtomicBoolean();

    Node(Store store, LayeredSettings settings, Environment environment, List<Runnable> shutdown) {
        this.store = store;
        this.environment = environment;
        this.watcher = new BoardWatcher(store.board(), environment.scheduler());
        this.caches = new Caches(store, settings, watcher, environment);
        this.shutdown = shutdown;
        this.reporter = new Reporter(this, store.board(), environment);
        this.preheatWorker = new PreheatWorker(this, store.board(), environment);
    }

    void open() {
        store.open(this);
        if (store.needsNamespace()) {
            // Only a shared store can be seen from the command line.
            watcher.addReader(reporter::follow);
            watcher.addReader(preheatWorker::follow);
            addHotKeyListener(reporter::heatChanged);
            reporter.start();
        }
        // The first read should already find the fleet's settings in force, and its hot keys hot.
        Futures.allEnded(List.of(watcher.start())).join();
        sweepPeriodically();
    }

    @Override
    public <K, V> CacheBuilder<K, V> cache(String name, Class<K> keyType, Class<V> valueType) {
        return new TypedCacheBuilder<>(caches, name, keyType, valueType);
    }

    @Override
    public <K, V> CacheBuilder<K, V> cache(String name, Class<K> keyType, ValueType<V> valueType) {
        return new TypedCacheBuilder<>(caches, name, keyType, valueType.type());
    }

    @Override
    public void reconfigure(Map<String, ?> settings) {
        caches.reconfigure(settings);
    }

    @Override
    public FleetSettings fleetSettings() {
        return caches.fleetSettings();
    }

    @Override
    public List<HotKey> hotKeys(int limit) {
        return caches.hotKeys().top(limit, cache -> true);
    }

    @Override
    public void addHotKeyListener(Consumer<HotKey> listener) {
        caches.hotKeys().addListener(Objects.requireNonNull(listener, "listener"));
    }

    @Override
    public Health health() {
        List<Health.Problem> problems = new ArrayList<>(store.problems());
        caches.journal().problem().ifPresent(problems::add);
        problems.addAll(caches.problems());
        return new Health(problems);
    }

    @Override
    public long nanoTime() {
        return environment.scheduler().nanoTime();
    }

    @Override
    public String namespace() {
        return Objects.requireNonNullElse(caches.settings().namespace(), "default");
    }

    @Override
    public Duration timeout() {
        return caches.settings().redisTimeout();
    }

    @Override
    public @Nullable String hotStoreUri() {
        return caches.settings().hotStoreUri();
    }

    @Override
    public Scheduler scheduler() {
        return environment.scheduler();
    }

    @Override
    public Notices notices() {
        return caches;
    }

    @Override
    public Set<String> cacheNames() {
        return caches.all().stream().map(CacheState::name).collect(Collectors.toCollection(TreeSet::new));
    }

    @Override
    public Set<String> cacheNamesInSettings() {
        return caches.settings().cacheNames();
    }

    @Override
    public String storeName() {
        return store.needsNamespace() ? store.toString() : "memory";
    }

    @Override
    public List<String> pinningWithoutLoader() {
        return caches.all().stream()
                .filter(cache -> !cache.settings().hot().keys().isEmpty()
                        && !cache.pins().hasLoader())
                .map(CacheState::name)
                .toList();
    }

    @Override
    public void forEachCache(Consumer<String> listener) {
        caches.forEach(listener);
    }

    @Override
    public CacheStats statsOf(String cache) {
        return caches.named(cache).stats();
    }

    @Override
    public List<SettingInForce> settingsOf(String cache) {
        return caches.settings().describe(cache);
    }

    @Override
    public Object settingsVersion() {
        return caches.settings();
    }

    @Override
    public boolean canPreheat(String cache) {
        return cacheNames().contains(cache) && caches.named(cache).pins().hasLoader();
    }

    @Override
    public CompletableFuture<Map<String, String>> preheat(String cache, List<String> keys) {
        return caches.named(cache).pins().preheatOnce(keys);
    }

    @Override
    public int hotKeyCount(String cache) {
        return caches.hotKeys().countIn(cache);
    }

    @Override
    public CompletableFuture<?> pinnedKeysTried() {
        return Futures.allEnded(
                caches.all().stream().map(cache -> cache.pins().tried()).toList());
    }

    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        watcher.stop();
        preheatWorker.stop();
        // Bounded, since every command has a deadline.
        Futures.allEnded(List.of(caches.close(), reporter.stop())).join();
        awaitStoreIfOwing();
        caches.journal().close();
        store.close();
        shutdown.forEach(Runnable::run);
    }

    /** The store may be back already, with the next attempt to connect up to a second away. */
    private void awaitStoreIfOwing() {
        long deadline = System.nanoTime() + RECONNECT_GRACE;
        while (caches.journal().problem().isPresent()
                && (caches.journal().awaitsLatePut()
                        || store.problems().stream()
                                .anyMatch(problem -> problem.kind() == Health.Kind.STORE_UNREACHABLE))
                && System.nanoTime() - deadline < 0
                && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(RECONNECT_GRACE / 100);
        }
    }

    private void sweepPeriodically() {
        if (!closed.get()) {
            caches.all().forEach(CacheState::sweep);
            caches.journal().sweep();
            scheduler().schedule(this::sweepPeriodically, SWEEP_EVERY);
        }
    }
}
