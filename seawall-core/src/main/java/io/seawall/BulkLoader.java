package io.seawall;

import java.util.Map;
import java.util.Set;

/** Reads several values from the database in one call. */
@FunctionalInterface
public interface BulkLoader<K, V> {

    /** Returns the values of these keys. A key that is left out has none; keys that were not asked for are ignored. */
    Map<K, V> loadAll(Set<K> keys) throws Exception;
}
