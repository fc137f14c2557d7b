package io.seawall;

import java.time.Duration;
import java.util.List;

/**
 * The settings in force for one cache, with all defaults filled in. Instances are immutable, and equal if their
 * settings are. Later releases may add methods, so do not implement this interface.
 */
public interface CacheSettings {
    /** Returns what a read does on a miss and as a value ages. */
    Strategy strategy();

    /** Returns how long a value is fresh. */
    Duration ttl();

    /** Returns the largest random amount that is added to {@code ttl}. */
    Duration jitter();

    /** Returns how long a null result is cached; zero if it is not cached. */
    Duration nullTtl();

    /** Returns the fraction of a value's life, between 0 and 1, after which it is reloaded early. */
    double refreshAt();

    /** Returns who runs a reload. */
    Reload reload();

    /** Returns how long past its TTL a value may be served; {@link #FOREVER} for no limit. */
    Duration maxStale();

    /** Returns which keys get a local copy. */
    Local local();

    /** Returns the bytes of heap that this cache's local copies may take, within the node's {@code local-memory}. */
    long localSize();

    /** Returns how long a copy is trusted without confirmation from the store; zero for no copies. */
    Duration maxLag();

    /** Returns whether callers share one instance of a value. */
    Sharing shareValues();

    /** Returns how long a caller waits for another caller's load, or for a permit. */
    Duration maxWait();

    /** Returns what a caller does when it has waited {@code max-wait} for another caller's load. */
    OnTimeout onTimeout();

    /** Returns after how long a slow load's callers get the expired value or the fallback; zero for never. */
    Duration softTimeout();

    /** Returns how many loads of this cache may run at once on this node. Under {@code auto} it is the highest limit. */
    int maxLoads();

    /** Returns whether {@code max-loads} is {@code auto}. {@link CacheStats#loadLimit} then has the limit in force. */
    boolean adaptsLoadLimit();

    /** Returns how long after a change the database may still give the old value. */
    Duration settle();

    /** Returns how often the filter of existing keys is built again, if the cache has one. */
    Duration filterRebuild();

    /** Returns the largest value that is stored, in encoded bytes. */
    long maxValueSize();

    /** Returns the size above which a value is compressed, in encoded bytes. */
    long compressionThreshold();

    /** Returns when a key is hot, and what it gets then. */
    Hot hot();

    /** The {@code max-stale} that sets no limit. */
    Duration FOREVER = Duration.ofDays(36_500);

    /** Who runs a reload. */
    enum Reload {
        /** The one reader that wins the lease, on its own thread. */
        CALLER,
        /** A thread of the node's executor; no reader waits. */
        BACKGROUND
    }

    /** Which keys get a local copy. */
    enum Local {
        HOT,
        ALL,
        NONE
    }

    /** Whether callers share one instance of a value. */
    enum Sharing {
        /** Only if the declared type is deeply immutable. */
        BY_TYPE,
        ALWAYS,
        NEVER
    }

    /** What a caller does when another caller's load takes longer than {@code max-wait}. */
    enum OnTimeout {
        /** Loads too, once per node, without storing the result. */
        LOAD,
        /** Throws {@link WaitTimeoutException}. */
        FAIL
    }

    /**
     * The {@code hot.} settings.
     */
    interface Hot {
        /** Returns the reads in one window, over the whole fleet, that make a key hot. */
        long threshold();

        /** Returns the sliding window in which reads are counted. */
        Duration window();

        /** Returns the strategy of a hot key: {@code hot.strategy} under {@code auto}, else the cache's own. */
        Strategy strategy();

        /** Returns the {@code max-stale} of a hot key, whose default follows that strategy. */
        Duration maxStale();

        /** Returns how many replicas a hot key has on other shards. */
        int replicas();

        /** Returns the pinned keys, as text. */
        List<String> keys();
    }
}
