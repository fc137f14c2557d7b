package io.seawall.spi;

import org.jspecify.annotations.Nullable;

/**
 * An entry's value. Times are on the node's {@link Scheduler} clock, and may be too early, but never too late.
 *
 * @param id unique to the fill or put that stored it, and never zero; a fill's is its lease token
 * @param gen the entry's generation when the value's lease was granted, or the one that its put made
 * @param storedAt when it was stored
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
        @Nullable Payload payload) {}
