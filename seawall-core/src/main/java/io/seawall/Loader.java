package io.seawall;

import org.jspecify.annotations.Nullable;

/** Reads one value from the database. */
@FunctionalInterface
public interface Loader<K, V> {

    /** Returns the key's value, or null if there is none. It may read other keys from the cache, but not its own. */
    @Nullable
    V load(K key) throws Exception;
}
