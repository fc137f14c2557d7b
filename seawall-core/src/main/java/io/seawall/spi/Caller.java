package io.seawall.spi;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What a framework knows about the caller of one read; see {@link io.seawall.ReadOptions#by}. For a local hit, Seawall
 * calls only {@link #bypassesCache}. Unless a method says otherwise, it is called on the reading thread.
 */
public interface Caller {
    /** Holds nothing, and has written nothing. */
    Caller PLAIN = new Caller() {};

    /** Returns the pools of which the caller holds a connection that its loader would use. */
    default List<Pool> connections() {
        return List.of();
    }

    /** Returns whether its loader, if run on another thread, takes a connection of its own and not the caller's. */
    default boolean loaderFindsOwnConnection() {
        return false;
    }

    /** Returns whether the caller's transaction may already have written or locked rows. */
    default boolean hasWritten() {
        return false;
    }

    /** Returns whether the load that has just ended may show uncommitted rows. It is called on the loader's thread. */
    default boolean loadedUncommitted() {
        return hasWritten();
    }

    /** Gets a value that was not stored only because it may show uncommitted rows. It is called on any thread. */
    default void keepUntilCommit(UncommittedValue value) {}

    /** Returns whether the caller must run its own loader, and neither take a cached value nor store one. */
    default boolean bypassesCache() {
        return false;
    }

    /**
     * Returns whether the caller was written for a cache that never merges loads, and so does not expect to fail on
     * another caller's account. It then runs its own loader instead of timing out, unless the cache has a fallback, and takes another caller's exception
     * only after two loads in a row have failed. If the codec refuses its loader's value, it gets that value and no exception.
     */
    default boolean isIndependent() {
        return false;
    }

    /**
     * Returns whether the cache's filter of existing keys may answer null in place of the caller's loader. It may not if
     * that loader has other kinds of keys, or another answer for a missing row.
     */
    default boolean acceptsDenial() {
        return true;
    }

    /** A connection pool. Objects that stand for the same pool must be equal. */
    interface Pool {
        /** A pool whose usage cannot be seen. */
        Pool UNKNOWN = () -> Usage.UNKNOWN;

        /** Returns the usage at this moment. It is called on any thread, and must neither block nor throw. */
        Usage usage();

        /** Whether a loader could get a connection now. */
        enum Usage {
            AVAILABLE,
            EXHAUSTED,
            UNKNOWN
        }
    }

    /** A loaded value that waits for its transaction's commit. */
    interface UncommittedValue {
        /** Returns a new instance of the value as it was loaded. */
        @Nullable
        Object get();

        /** Returns its size in encoded bytes. */
        int size();

        /**
         * Stores it without blocking, unless the key has changed since the read's {@code since}, or has got another
         * value. The future never fails.
         */
        CompletableFuture<?> store();
    }
}
