package io.seawall.spring.internal.caching;

import org.jspecify.annotations.Nullable;

/** The keys whose loaders a caller is inside. Spring lets a cached method call another with the same cache and key. */
public record Loading(String cache, String key, @Nullable Loading outer) {

    boolean includes(String otherCache, String otherKey) {
        return (key.equals(otherKey) && cache.equals(otherCache))
                || (outer != null && outer.includes(otherCache, otherKey));
    }
}
