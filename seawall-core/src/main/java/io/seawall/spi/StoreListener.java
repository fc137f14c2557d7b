package io.seawall.spi;

import java.util.List;
import java.util.function.Predicate;

/**
 * Receives Pub/Sub messages about what other nodes did; a store does not pass on its own node's messages. Any message
 * may be late or lost. The methods do not block, and may be called on an I/O thread.
 */
public interface StoreListener {

    /** The key was invalidated or put, or its current value was replaced or dropped. */
    void changed(EntryKey key);

    /** A lease that someone was waiting on has ended. */
    void leaseEnded(EntryKey key);

    /** The cache was cleared. */
    void cleared(String cache);

    /** The fleet registry has changed. {@code preview} holds some of the updates, or none. */
    void registryChanged(List<FleetRegistry.Update> preview);

    /**
     * The store may have lost acknowledged changes to the {@code affected} keys. The store calls this when it loses a
     * connection, and again before any reply comes from a new connection or a new primary.
     */
    void changesMayBeLost(Predicate<EntryKey> affected);

    /** The subscription was established or lost. It counts as lost until this is first called. */
    void subscribed(boolean subscribed);
}
