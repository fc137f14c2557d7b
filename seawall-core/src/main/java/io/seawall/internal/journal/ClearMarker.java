package io.seawall.internal.journal;

import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Lifetime;
import io.seawall.spi.Payload;
import io.seawall.spi.StoreClient;
import java.util.concurrent.CompletableFuture;

/**
 * Records when a cache was last cleared. The cache's own entries cannot, because the clear removes them, along with any
 * change made during its scan. The marker is one entry outside the cache: it is invalidated before the scan, and gets a
 * value after it.
 */
public final class ClearMarker {
    private static final long MEMORY = StoreClient.CHANGE_MEMORY.toNanos();
    private static final Lifetime MARKER_LIFE = new Lifetime(MEMORY, MEMORY, MEMORY);
    private static final long MARKER_ID = 1;

    private ClearMarker() {}

    public static EntryKey markerOf(String cache) {
        return new EntryKey("", cache);
    }

    /** Returns the latest time of a change that a clear may have removed. During the scan it is unbounded. */
    public static long changedAt(Entry marker) {
        return marker.changedAt() != Entry.NEVER && marker.currentValue() == null ? Long.MAX_VALUE : marker.changedAt();
    }

    public static CompletableFuture<Void> send(StoreClient store, String cache, long settle) {
        EntryKey marker = markerOf(cache);
        return store.invalidate(marker, settle)
                .thenCompose(begun -> store.clear(cache))
                .thenCompose(scanned -> store.put(marker, MARKER_ID, Payload.NULL, MARKER_LIFE, settle));
    }
}
