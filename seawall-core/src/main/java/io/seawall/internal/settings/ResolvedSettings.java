package io.seawall.internal.settings;

import io.seawall.CacheSettings;
import io.seawall.Strategy;
import java.time.Duration;
import java.util.List;

/** The one implementation of {@link CacheSettings}. */
record ResolvedSettings(
        Strategy strategy,
        Duration ttl,
        Duration jitter,
        Duration nullTtl,
        double refreshAt,
        CacheSettings.Reload reload,
        Duration maxStale,
        CacheSettings.Local local,
        long localSize,
        Duration maxLag,
        CacheSettings.Sharing shareValues,
        Duration maxWait,
        CacheSettings.OnTimeout onTimeout,
        Duration softTimeout,
        int maxLoads,
        boolean adaptsLoadLimit,
        Duration settle,
        long maxValueSize,
        long compressionThreshold,
        Duration filterRebuild,
        CacheSettings.Hot hot)
        implements CacheSettings {

    record HotSettings(
            long threshold, Duration window, Strategy strategy, Duration maxStale, int replicas, List<String> keys)
            implements Hot {}
}
