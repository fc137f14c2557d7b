package io.seawall.spring.internal.observe;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.cache.CacheMeterBinder;
import io.seawall.CacheStats;
import io.seawall.admin.NodeAdmin;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One cache's meters. They carry the tags of Spring Boot's cache meters, as Prometheus allows one set per name. */
final class CacheMeters extends CacheMeterBinder<NodeAdmin> {
    private final NodeAdmin node;
    private final String name;

    CacheMeters(NodeAdmin node, String name) {
        super(node, name, Tags.of("cache.manager", "seawall", "name", name));
        this.node = node;
        this.name = name;
    }

    @Override
    protected @Nullable Long size() {
        return null;
    }

    @Override
    protected long hitCount() {
        CacheStats stats = node.statsOf(name);
        return stats.localHits() + stats.storeHits();
    }

    @Override
    protected Long missCount() {
        return node.statsOf(name).misses();
    }

    @Override
    protected @Nullable Long evictionCount() {
        return null;
    }

    /** Counts loads, as Micrometer does for Caffeine. */
    @Override
    protected long putCount() {
        return node.statsOf(name).loads();
    }

    @Override
    protected void bindImplementationSpecificMetrics(MeterRegistry registry) {
        FunctionTimer.builder(
                        "seawall.loads",
                        node,
                        view -> view.statsOf(name).loads(),
                        view -> (double) view.statsOf(name).loadTime().toNanos(),
                        TimeUnit.NANOSECONDS)
                .description("Calls of a loader, reloads included")
                .tags(getTagsWithCacheName())
                .register(registry);
        count(registry, "load.failures", "Loads that threw", CacheStats::loadFailures);
        count(registry, "waits", "Misses that waited for another caller's load", CacheStats::waits);
        count(registry, "timeouts", "Reads that gave up after max-wait", CacheStats::timeouts);
        count(registry, "fills.refused", "Loaded values that a change had overtaken", CacheStats::refusedFills);
        count(registry, "stale.served", "Reads answered with a value past its TTL", CacheStats::staleServed);
        count(registry, "local.hits", "Reads answered by a local copy", CacheStats::localHits);
        count(registry, "values.oversized", "Values over max-value-size", CacheStats::oversizedValues);
        count(registry, "values.unencodable", "Values that could not be encoded", CacheStats::unencodableValues);
        count(registry, "keys.denied", "Loads that the filter of existing keys spared", CacheStats::deniedKeys);
        count(registry, "values.unreadable", "Stored values that could not be decoded", CacheStats::unreadableValues);
        count(registry, "redis.failures", "Commands that failed or timed out", CacheStats::storeFailures);
        gauge(
                registry,
                "local.copies",
                "Local copies held",
                view -> view.statsOf(name).localCopies());
        gauge(
                registry,
                "loads.limit",
                "The limit on loads that is in force",
                view -> view.statsOf(name).loadLimit());
        gauge(
                registry,
                "loads.queued",
                "Loads that wait for a permit",
                view -> view.statsOf(name).queuedLoads());
        gauge(registry, "hot.keys", "Keys that are hot on this node", view -> view.hotKeyCount(name));
    }

    private void count(MeterRegistry registry, String meter, String description, ToLongFunction<CacheStats> count) {
        FunctionCounter.builder("seawall." + meter, node, view -> (double) count.applyAsLong(view.statsOf(name)))
                .description(description)
                .tags(getTagsWithCacheName())
                .register(registry);
    }

    private void gauge(MeterRegistry registry, String meter, String description, ToLongFunction<NodeAdmin> level) {
        Gauge.builder("seawall." + meter, node, view -> (double) level.applyAsLong(view))
                .description(description)
                .tags(getTagsWithCacheName())
                .register(registry);
    }
}
