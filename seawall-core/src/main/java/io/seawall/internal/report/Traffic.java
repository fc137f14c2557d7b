package io.seawall.internal.report;

import io.seawall.CacheStats;

/** The counts of {@link CacheStats} that tell where reads end: in all, or for each second. */
public record Traffic(
        long localHits, long storeHits, long misses, long loads, long loadFailures, long timeouts, long staleServed) {

    public static final Traffic NONE = new Traffic(0, 0, 0, 0, 0, 0, 0);

    static Traffic of(CacheStats stats) {
        return new Traffic(
                stats.localHits(),
                stats.storeHits(),
                stats.misses(),
                stats.loads(),
                stats.loadFailures(),
                stats.timeouts(),
                stats.staleServed());
    }

    public long reads() {
        return localHits + storeHits + misses;
    }

    public Traffic plus(Traffic other) {
        return combine(other, 1, 1);
    }

    Traffic perSecondSince(Traffic earlier, long nanos) {
        return combine(earlier, -1, 1e9 / Math.max(1, nanos));
    }

    private Traffic combine(Traffic other, int sign, double scale) {
        return new Traffic(
                Math.round((localHits + sign * other.localHits) * scale),
                Math.round((storeHits + sign * other.storeHits) * scale),
                Math.round((misses + sign * other.misses) * scale),
                Math.round((loads + sign * other.loads) * scale),
                Math.round((loadFailures + sign * other.loadFailures) * scale),
                Math.round((timeouts + sign * other.timeouts) * scale),
                Math.round((staleServed + sign * other.staleServed) * scale));
    }
}
