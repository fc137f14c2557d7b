package io.seawall.spring.internal.managers;

import io.seawall.CacheStats;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.springframework.data.redis.cache.CacheStatistics;

/** A protected cache's counts in Spring Data's form, which Boot's cache meters read. */
final class Statistics {
    private final String name;
    private final Supplier<CacheStats> engine;
    private final LongAdder puts = new LongAdder();
    private final LongAdder evictions = new LongAdder();
    private final Instant since = Instant.now();
    private volatile Snapshot atReset;

    Statistics(String name, Supplier<CacheStats> engine) {
        this.name = name;
        this.engine = engine;
        this.atReset = new Snapshot(name, 0, 0, 0, 0, since, since);
    }

    void countPut() {
        puts.increment();
    }

    void countEviction() {
        evictions.increment();
    }

    void reset() {
        atReset = less(new Snapshot(name, 0, 0, 0, 0, since, Instant.now()));
    }

    CacheStatistics snapshot() {
        return less(atReset);
    }

    private Snapshot less(Snapshot base) {
        CacheStats stats = engine.get();
        return new Snapshot(
                name,
                stats.localHits() + stats.storeHits() - base.getHits,
                stats.misses() - base.getMisses,
                stats.loads() - stats.loadFailures() + puts.sum() - base.getPuts,
                evictions.sum() - base.getDeletes,
                since,
                base.getLastReset);
    }

    /** The components are named after the interface's methods. */
    private record Snapshot(
            String getCacheName,
            long getHits,
            long getMisses,
            long getPuts,
            long getDeletes,
            Instant getSince,
            Instant getLastReset)
            implements CacheStatistics {
        @Override
        public long getGets() {
            return getHits + getMisses;
        }

        @Override
        public long getLockWaitDuration(TimeUnit unit) {
            return 0;
        }
    }
}
