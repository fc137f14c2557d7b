package io.seawall.benchmarks.peers;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The least that an expiring cache can do if its callers share nothing mutable. It has no bound, and no Redis. */
final class MapNode<V> implements Node<V> {
    private final Map<Long, Entry<V>> entries = new ConcurrentHashMap<>();
    private final Setup<V> setup;
    private final boolean copies;

    private record Entry<V>(V value, long expiresAt) {}

    MapNode(Setup<V> setup) {
        this.setup = setup;
        this.copies = Copyable.class.isAssignableFrom(setup.type());
    }

    @Override
    public V get(Long key) {
        Entry<V> entry = entries.get(key);
        long now = System.nanoTime();
        if (entry == null || now - entry.expiresAt >= 0) {
            entry = new Entry<>(setup.loader().apply(key), now + setup.ttl().toNanos());
            entries.put(key, entry);
        }
        return copies ? setup.type().cast(((Copyable) entry.value).copy()) : entry.value;
    }

    @Override
    public void invalidate(Long key) {
        entries.remove(key);
    }

    @Override
    public void close() {}
}
