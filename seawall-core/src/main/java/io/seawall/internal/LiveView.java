package io.seawall.internal;

import io.seawall.CacheStats;
import io.seawall.Health;
import io.seawall.internal.ops.Reported;
import io.seawall.internal.read.CacheState;
import io.seawall.internal.settings.SettingInForce;
import io.seawall.internal.support.Futures;
import io.seawall.spi.Scheduler;
import io.seawall.spi.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Shows a running node to its reports, to the starter and to metrics. */
final class LiveView implements NodeView, Reported {
    private final Store store;
    private final Caches caches;
    private final Scheduler scheduler;

    LiveView(Store store, Caches caches, Scheduler scheduler) {
        this.store = store;
        this.caches = caches;
        this.scheduler = scheduler;
    }

    @Override
    public Scheduler scheduler() {
        return scheduler;
    }

    @Override
    public Health health() {
        List<Health.Problem> problems = new ArrayList<>(store.problems());
        caches.journal().problem().ifPresent(problems::add);
        problems.addAll(caches.problems());
        return new Health(problems);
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
        return store.isShared() ? store.toString() : "memory";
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
}
