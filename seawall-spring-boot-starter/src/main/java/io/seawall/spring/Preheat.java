package io.seawall.spring;

import io.seawall.Loader;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;

/**
 * As a bean, gives a {@code @Cacheable} cache a loader, so that its pinned keys and a campaign's keys can be loaded
 * with no caller. A method whose key is its one argument
 * often needs no such bean. The loader may be the cached method itself:
 *
 * <pre>{@code
 * Preheat.of("product", Long.class, products::find).withKeys(products::bestSellers)
 * }</pre>
 *
 * @param keys more keys, to load once before the application reports ready
 */
public record Preheat<K>(
        String cache, Class<K> keyType, Loader<K, ?> loader, Supplier<? extends Collection<? extends K>> keys) {

    /** Returns a preheat of the cache's pinned keys and campaign keys alone. */
    public static <K> Preheat<K> of(String cache, Class<K> keyType, Loader<K, ?> loader) {
        return new Preheat<>(cache, keyType, loader, List::of);
    }

    /** Returns a copy that also loads these keys at start-up, in place of any given before. */
    public Preheat<K> withKeys(Supplier<? extends Collection<? extends K>> keys) {
        return new Preheat<>(cache, keyType, loader, keys);
    }
}
