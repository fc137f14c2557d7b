package io.seawall.internal.stats;

import io.seawall.CacheStats;
import java.time.Duration;

/** The one implementation of {@link CacheStats}. */
record StatsSnapshot(
        long localHits,
        long storeHits,
        long misses,
        long waits,
        long timeouts,
        long staleServed,
        long loads,
        long loadFailures,
        Duration loadTime,
        long refusedFills,
        long oversizedValues,
        long unencodableValues,
        long deniedKeys,
        long unreadableValues,
        long storeFailures,
        long localCopies,
        int loadLimit,
        int queuedLoads)
        implements CacheStats {}
