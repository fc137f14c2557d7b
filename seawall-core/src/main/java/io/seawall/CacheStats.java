package io.seawall;

import java.time.Duration;

/**
 * One cache's counts on one node. Each key that is read counts once: as a local hit, a store hit or a miss.
 *
 * @param localHits reads answered by a local copy
 * @param storeHits reads answered by the store with no wait for a load
 * @param misses reads that found no value
 * @param waits misses that waited for another caller's load
 * @param timeouts reads that gave up after {@code max-wait}, whether or not a fallback answered
 * @param staleServed reads answered with a value past its TTL
 * @param loads calls of a loader that have ended, reloads included; a bulk load counts once
 * @param loadFailures those of them that threw
 * @param loadTime the time that they took in all
 * @param refusedFills loaded values that did not become current, as the key had changed or the lease was lost
 * @param oversizedValues values not stored because they were over {@code max-value-size}
 * @param unreadableValues stored values that could not be decoded
 * @param storeFailures commands that the store failed or did not answer in time
 * @param localCopies the local copies held now
 */
public record CacheStats(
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
        long unreadableValues,
        long storeFailures,
        long localCopies) {

    /** Returns the number of keys read. */
    public long reads() {
        return localHits + storeHits + misses;
    }
}
