package io.seawall.spi;

import java.util.List;
import java.util.function.Predicate;

/**
 * Receives messages about what other nodes did; a store does not pass on its own node's Pub/Sub messages. Any message
 * may be late or lost. The methods do not block, and may be called on an I/O thread.
 */
public interface StoreListener {

    /** The key was invalidated or put, or its current value was replaced or dropped. */
    void changed(EntryKey key);

    /** A lease that someone was waiting on has ended. */
    void leaseEnded(EntryKey key);

    /** An entry that this node watched has been written, perhaps by this node, and perhaps only in its lease. */
    default void touched(EntryKey key) {}

    /** Many watches have ended with no word about their keys, and new ones can be made. */
    default void watchesEnded() {}

    /** A cache or a scope was cleared, or a tag was invalidated. */
    void groupChanged(Group group);

    /** The fleet registry has changed. {@code preview} holds some of the updates, or none. */
    void registryChanged(List<FleetRegistry.Update> preview);

    /**
     * The store has lost the connection for the {@code affected} keys, and cannot yet tell whether their changes have
     * survived. It runs the result when it can, after calling {@link #changesMayBeLost} unless they surely have. That
     * ends an outage, so a store that was only silent does both at once, for no keys.
     */
    Runnable changesInDoubt(Predicate<EntryKey> affected);

    /**
     * The store may have lost acknowledged changes to the {@code affected} keys, and to any group. The store calls this
     * before any reply comes from the server that may lack them.
     */
    void changesMayBeLost(Predicate<EntryKey> affected);

    /** The subscription was established or lost. It counts as lost until this is first called. */
    void subscribed(boolean subscribed);
}
