package io.seawall.internal;

import io.seawall.CacheBuilder;
import io.seawall.FleetSettings;
import io.seawall.Health;
import io.seawall.HotKey;
import io.seawall.Seawall;
import io.seawall.ValueType;
import io.seawall.internal.fleet.BoardWatcher;
import io.seawall.internal.ops.PreheatWorker;
import io.seawall.internal.ops.Reporter;
import io.seawall.internal.read.CacheState;
import io.seawall.internal.settings.LayeredSettings;
import io.seawall.internal.support.Environment;
import io.seawall.internal.support.Futures;
import io.seawall.spi.Store;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** A {@link Seawall}: it joins a store, its settings and its caches, and ends them together. */
final class Node implements Seawall {
    private static final long SWEEP_EVERY = Duration.ofSeconds(5).toNanos();
    private static final long RECONNECT_GRACE = Duration.ofSeconds(2).toNanos();

    private final Store store;
    private final Environment environment;
    private final BoardWatcher watcher;
    private final Caches caches;
    private final LiveView view;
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
        this.view = new LiveView(store, caches, environment.scheduler());
        this.reporter = new Reporter(view, store.board(), environment);
        this.preheatWorker = new PreheatWorker(view, store.board(), environment);
    }

    void open() {
        store.open(new StoreLink(caches, watcher, environment.scheduler()));
        if (store.isShared()) {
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

    NodeView view() {
        return view;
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
        return view.health();
    }

    @Override
    public long nanoTime() {
        return environment.scheduler().nanoTime();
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
            environment.scheduler().schedule(this::sweepPeriodically, SWEEP_EVERY);
        }
    }
}
