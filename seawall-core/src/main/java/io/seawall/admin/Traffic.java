package io.seawall.admin;

import io.seawall.CacheStats;

/** Where reads end, in all or for each second. {@link CacheStats} defines each count. */
public interface Traffic {
    long localHits();

    long storeHits();

    long misses();

    long loads();

    long loadFailures();

    long timeouts();

    long staleServed();

    default long reads() {
        return localHits() + storeHits() + misses();
    }
}
