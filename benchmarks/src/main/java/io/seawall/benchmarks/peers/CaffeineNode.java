package io.seawall.benchmarks.peers;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;

/** The limit for a local hit: bounded and expiring, as any cache in production is, and with no Redis behind it. */
final class CaffeineNode<V> implements Node<V> {
    private final LoadingCache<Long, V> cache;

    CaffeineNode(Setup<V> setup) {
        cache = Caffeine.newBuilder()
                .maximumSize(100_000)
                .expireAfterWrite(setup.ttl())
                .build(setup.loader()::apply);
    }

    @Override
    public V get(Long key) {
        return cache.get(key);
    }

    @Override
    public void invalidate(Long key) {
        cache.invalidate(key);
    }

    @Override
    public void close() {}
}
