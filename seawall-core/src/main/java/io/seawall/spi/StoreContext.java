package io.seawall.spi;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a node gives its store. */
public interface StoreContext {

    /** Returns the name that keeps this fleet's entries and Pub/Sub messages apart from those of other fleets. */
    String namespace();

    /** Returns the deadline for each command. It may change while the node runs. */
    Duration timeout();

    /** Returns the second Redis that replicas live on, or null if there is none. */
    @Nullable
    String hotStoreUri();

    /** Returns false for a tool that only looks at a fleet or changes it. Opening its store must leave nothing behind. */
    default boolean storesValues() {
        return true;
    }

    /** Returns the clock that every time passed to or from the store is on. */
    Scheduler scheduler();

    /** Returns the listener for Pub/Sub messages. */
    StoreListener listener();
}
