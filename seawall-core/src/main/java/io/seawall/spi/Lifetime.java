package io.seawall.spi;

import io.seawall.CacheSettings;

/**
 * A new value's deadlines, in nanoseconds from the moment that it is stored.
 *
 * @param refreshAfter until an early reload is due
 * @param freshFor its TTL; at least a millisecond
 * @param keepFor its TTL and the time that it may be served stale; {@link #FOREVER} or more if it never expires
 */
public record Lifetime(long refreshAfter, long freshFor, long keepFor) {

    public static final long FOREVER = CacheSettings.FOREVER.toNanos();
}
