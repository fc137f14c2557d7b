package io.seawall.internal.value;

/**
 * A value's deadlines under this node's settings.
 *
 * @param reloadAt when a read should start a reload
 * @param freshUntil when its TTL ends
 * @param servableUntil when it may no longer be served at all
 */
public record Deadlines(long reloadAt, long freshUntil, long servableUntil) {}
