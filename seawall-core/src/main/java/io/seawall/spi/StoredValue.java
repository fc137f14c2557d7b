package io.seawall.spi;

import org.jspecify.annotations.Nullable;

/**
 * An entry's value. Times are on the node's {@link Scheduler} clock, and may be too early, but never too late.
 *
 * @param id unique to the fill or put that stored it, and never zero; a fill's is its lease token
 * @param gen the entry's generation while it is current; else one from between its lease's grant and the next change;
 *     or {@link #ENDED}
 * @param storedAt when its lease was granted, or its put arrived
 * @param refreshAt when an early reload is due
 * @param freshUntil when its TTL ends
 * @param keepUntil when it may no longer be served, even as a stale value
 * @param payload its bytes, or null if the reply left that out
 */
public record StoredValue(
        long id,
        long gen,
        long storedAt,
        long refreshAt,
        long freshUntil,
        long keepUntil,
        @Nullable Payload payload) {
    /** The generation of a value whose {@link Group} has changed since its load began. It is below all others. */
    public static final long ENDED = -1;

    /** Returns this value as one that a change to a group has ended, and whose load began no earlier than then. */
    public StoredValue ended(long begunAt) {
        return new StoredValue(id, ENDED, begunAt, refreshAt, freshUntil, keepUntil, payload);
    }
}
