package io.seawall.spi;

import java.util.concurrent.CompletableFuture;

/**
 * For each cache that has one, a filter of the keys that exist. It may contain keys that do not. Every {@code invalidate}
 * and {@code put} adds its key, also to a filter that is being built. The rules of {@link StoreClient} for futures apply.
 */
public interface KeyFilters {
    /** Returns the number that stands for a key in {@link #finish}. It sends no command. */
    long hashOf(EntryKey key);

    /** Begins to collect changed keys for a new filter. An earlier build of that cache can then no longer finish. */
    CompletableFuture<Void> begin(String cache, long token);

    /**
     * Replaces the cache's filter by one with these keys and those changed since {@link #begin}. It fails if some of
     * the latter may be missing. It takes processor time on the calling thread.
     *
     * @param life in nanoseconds from now
     */
    CompletableFuture<Void> finish(String cache, long token, long[] hashes, int count, long life);

    CompletableFuture<Verdict> check(EntryKey key);

    /** Returns a hash of a text that is the same in every JVM and release: FNV-1a over its chars, then {@link #mix}. */
    static long hash(String text) {
        long hash = 0xcbf29ce484222325L;
        for (int i = 0; i < text.length(); i++) {
            hash = (hash ^ text.charAt(i)) * 0x100000001b3L;
        }
        return mix(hash);
    }

    /** Spreads every bit of a number over all of the result, as SplitMix64 does. */
    static long mix(long number) {
        long mixed = (number ^ (number >>> 30)) * 0xbf58476d1ce4e5b9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
        return mixed ^ (mixed >>> 31);
    }

    /**
     * What a filter says of a key.
     *
     * @param begunAt no later than its build began; {@link Entry#NEVER} if there is no filter that can be relied on
     * @param absent whether the key is surely not in it
     */
    record Verdict(long begunAt, boolean absent) {
        /** There is no filter, or its cache has been cleared since it was begun, or it may have lost keys. */
        public static final Verdict UNKNOWN = new Verdict(Entry.NEVER, false);
    }
}
