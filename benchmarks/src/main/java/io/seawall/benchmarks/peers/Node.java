package io.seawall.benchmarks.peers;

import org.jspecify.annotations.Nullable;

/** One application server's cache, with connections of its own. */
public interface Node<V> extends AutoCloseable {

    @Nullable
    V get(Long key);

    void invalidate(Long key);

    @Override
    void close();
}
