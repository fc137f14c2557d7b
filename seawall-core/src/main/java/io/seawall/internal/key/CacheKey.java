package io.seawall.internal.key;

import io.seawall.spi.EntryKey;

/**
 * A key under both of its names.
 *
 * @param entry what the store and Pub/Sub messages call it
 * @param local what finds its copy: the user's own key where that is safe, so that a local hit encodes nothing
 */
public record CacheKey(EntryKey entry, Object local) {}
