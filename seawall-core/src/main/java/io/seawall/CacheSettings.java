package io.seawall;

import java.time.Duration;
import java.util.List;

/**
 * The settings in force for one cache, with every default worked out.
 *
 * @param strategy what a read does on a miss and as a value ages
 * @param ttl how long a value is fresh
 * @param jitter the largest random extra on {@code ttl}
 * @param nullTtl how long "there is none" is kept; zero if it is not
 * @param refreshAt the share of a value's life, between 0 and 1, after which it is reloaded early
 * @param reload who runs a reload
 * @param maxStale how long past its TTL a value may be served; {@link #FOREVER} for no limit
 * @param local which keys get a local copy
 * @param localSize the bound on local copies, in encoded bytes
 * @param maxLag how long a copy is trusted without word from the store; zero for no copies
 * @param shareValues whether callers get one instance of a value
 * @param maxWait how long a caller waits for another's load, or for a permit
 * @param onTimeout what a caller does when it has waited that long for another's load
 * @param maxLoads the load permits of this cache on this node
 * @param settle how long after a change the origin may still give the old value
 * @param maxValueSize the largest value that is stored, in encoded bytes
 * @param hot when a key is hot, and what it gets then
 */
public record CacheSettings(
        Strategy strategy,
        Duration ttl,
        Duration jitter,
        Duration nullTtl,
        double refreshAt,
        Reload reload,
        Duration maxStale,
        Local local,
        long localSize,
        Duration maxLag,
        Sharing shareValues,
        Duration maxWait,
        OnTimeout onTimeout,
        int maxLoads,
        Duration settle,
        long maxValueSize,
        Hot hot) {

    /** The {@code max-stale} that sets no limit. */
    public static final Duration FOREVER = Duration.ofDays(36_500);

    /** Who runs a reload. */
    public enum Reload {
        /** The one reader that wins the lease, on its own thread. */
        CALLER,
        /** A thread of the node's executor; no reader waits. */
        BACKGROUND
    }

    /** Which keys get a local copy. */
    public enum Local {
        HOT,
        ALL,
        NONE
    }

    /** Whether callers get one instance of a value. */
    public enum Sharing {
        /** Only if the declared type is deeply immutable. */
        BY_TYPE,
        ALWAYS,
        NEVER
    }

    /** What a caller does when another's load has outlasted {@code max-wait}. */
    public enum OnTimeout {
        /** Loads too, once per node, without storing the result. */
        LOAD,
        /** Throws {@link WaitTimeoutException}. */
        FAIL
    }

    /**
     * The {@code hot.} settings.
     *
     * @param threshold the reads in one window, over the whole fleet, that make a key hot
     * @param window the span that reads are counted over
     * @param strategy the strategy of a hot key: {@code hot.strategy} under {@code auto}, else the cache's own
     * @param maxStale the {@code max-stale} of a hot key, whose default follows that strategy
     * @param replicas the copies of a hot key on other shards
     * @param keys the pinned keys, as text
     */
    public record Hot(
            long threshold, Duration window, Strategy strategy, Duration maxStale, int replicas, List<String> keys) {
        public Hot {
            keys = List.copyOf(keys);
        }
    }
}
