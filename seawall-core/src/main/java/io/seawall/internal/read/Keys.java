package io.seawall.internal.read;

import io.seawall.internal.codec.KeyFormat;
import io.seawall.internal.local.CacheKey;
import io.seawall.spi.EntryKey;
import java.util.Objects;

/** Gives a cache's keys their names in the store and among the local copies. */
public record Keys<K>(String cache, Class<K> type, KeyFormat<K> format) {

    public EntryKey entryOf(K key) {
        return new EntryKey(cache, format.text(Objects.requireNonNull(key, "A cache key cannot be null")));
    }

    Object localOf(K key) {
        return format.identifiesItself(Objects.requireNonNull(key, "A cache key cannot be null")) ? key : entryOf(key);
    }

    CacheKey of(K key) {
        EntryKey entry = entryOf(key);
        return new CacheKey(entry, format.identifiesItself(key) ? key : entry);
    }
}
