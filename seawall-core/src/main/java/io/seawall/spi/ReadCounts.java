package io.seawall.spi;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Sums a fleet's reads over sliding windows, in a table of fixed size. Where keys compete for a slot, the busier one
 * keeps it. So a sum may be too low, but it never belongs to another key. The rules of {@link StoreClient} for futures
 * apply.
 */
public interface ReadCounts {

    /** Adds reads of distinct keys, and returns the sum over each key's window, in the same order. */
    CompletableFuture<long[]> add(List<Count> counts);

    /** Returns the sum of every key that has reads in its window, in no order. */
    CompletableFuture<List<Count>> sums();

    /** Reads of a key. The window is in nanoseconds, and a key has a separate sum for each window. */
    record Count(EntryKey key, long reads, long window) {}
}
