package io.seawall.spi;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Reads entries. The rules of {@link StoreClient} for futures apply. */
public interface EntryReader {
    /** Returns the entry with its payload. */
    CompletableFuture<Entry> read(EntryKey key);

    /** As {@link #read} for each key, in as few commands as the store can. */
    List<CompletableFuture<Entry>> readAll(List<EntryKey> keys);

    /** Returns the entry without transferring its payload. */
    CompletableFuture<Entry> peek(EntryKey key);
}
