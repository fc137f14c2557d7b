package io.seawall.spi;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Copies of hot values outside the entry's primary: on other shards, or on the hot store. The store only keeps them;
 * the engine decides how long they are trusted. The rules of {@link StoreClient} for futures apply.
 */
public interface Replicas {

    /** For a store that is one server. */
    Replicas NONE = new Replicas() {
        @Override
        public int usable(int wanted) {
            return 0;
        }

        @Override
        public boolean areOnHotStore() {
            return false;
        }

        @Override
        public CompletableFuture<@Nullable Replica> read(EntryKey key, int index) {
            return CompletableFuture.completedFuture(null);
        }

        @Override
        public CompletableFuture<Void> write(EntryKey key, int index, Replica replica, long life) {
            return CompletableFuture.completedFuture(null);
        }
    };

    /** Returns how many of the wanted replicas can each have a server of their own other than the entry's primary. */
    int usable(int wanted);

    /** Returns whether replicas are on the hot store, so that the entry's primary should get none of the reads. */
    boolean areOnHotStore();

    /** Returns a replica, or null if it is missing or damaged. Indexes start at zero. */
    CompletableFuture<@Nullable Replica> read(EntryKey key, int index);

    /** Stores a replica that expires after {@code life} nanoseconds. */
    CompletableFuture<Void> write(EntryKey key, int index, Replica replica, long life);

    /**
     * A copy of an entry's value.
     *
     * @param value with its payload
     * @param confirmedAt when the read that found the value current was sent; it may be too early, but never too late
     */
    record Replica(StoredValue value, long confirmedAt) {}
}
