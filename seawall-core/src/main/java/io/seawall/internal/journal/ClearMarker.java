package io.seawall.internal.journal;

import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Lifetime;
import io.seawall.spi.Payload;
import io.seawall.spi.StoreClient;
import java.util.concurrent.CompletableFuture;

/**
 * A clear removes the entries that would remember it, and the changes made during its walk. So one entry outside the
 * cache remembers for them all: it is invalidated before the walk, and gets a value after it.
 */
public final class ClearMarker {
    private static final long MEMORY = StoreClient.CHANGE_MEMORY.toNanos();
    private static final Lifetime MARKER_LIFE = new Lifetime(MEMORY, MEMORY, MEMORY);
    private static final long MARKER_ID = 1;

    private ClearMarker() {}

    public static EntryKey markerOf(String cache) {
        return new EntryKey("", cache);
    }

    /** Returns the latest time of a change that a clear may have removed, which has no bound during its walk. */
    public static long changedAt(Entry marker) {
        return marker.changedAt() != Entry.NEVER && marker.currentValue() == null ? Long.MAX_VALUE : marker.changedAt();
    }

    public static CompletableFuture<Void> send(StoreClient store, String cache, long settle) {
        EntryKey marker = markerOf(cache);
        return store.invalidate(marker, settle)
                .thenCompose(begun -> store.clear(cache))
                .thenCompose(walked -> store.put(marker, MARKER_ID, Payload.NULL, MARKER_LIFE, settle));
    }
}
