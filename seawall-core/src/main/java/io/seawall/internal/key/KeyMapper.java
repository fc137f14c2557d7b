package io.seawall.internal.key;

import io.seawall.spi.EntryKey;
import java.util.Objects;

/** Gives a cache's keys their names in the store and among the local copies. */
public record KeyMapper<K>(String cache, Class<K> type, KeyFormat<K> format) {

    public EntryKey entryOf(K key) {
        return new EntryKey(cache, format.text(Objects.requireNonNull(key, "A cache key cannot be null")));
    }

    public Object localOf(K key) {
        return format.identifiesItself(Objects.requireNonNull(key, "A cache key cannot be null")) ? key : entryOf(key);
    }

    public CacheKey of(K key) {
        EntryKey entry = entryOf(key);
        return new CacheKey(entry, format.identifiesItself(key) ? key : entry);
    }
}
