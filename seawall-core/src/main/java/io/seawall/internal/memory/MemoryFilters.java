package io.seawall.internal.memory;

import io.seawall.spi.EntryKey;
import io.seawall.spi.Group;
import io.seawall.spi.KeyFilters;
import io.seawall.spi.KeyFilters.Verdict;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;

/** One node's view of the filters on a {@link MemoryServer}. */
record MemoryFilters(MemoryServer server, MemoryClient client) implements KeyFilters {
    @Override
    public long hashOf(EntryKey key) {
        return KeyFilters.hash(key.text());
    }

    @Override
    public CompletableFuture<Void> begin(String cache, long token) {
        return client.call(node -> server.filter(node, cache))
                .thenAccept(filter -> filter.begin(token, server.nextMarker()));
    }

    @Override
    public CompletableFuture<Void> finish(String cache, long token, long[] hashes, int count, long life) {
        long[] sorted = Arrays.stream(hashes, 0, count).sorted().toArray();
        return client.call(node -> server.filter(node, cache))
                .thenAccept(
                        filter -> filter.finish(token, sorted, server.clock().nanoTime() + life));
    }

    @Override
    public CompletableFuture<Verdict> check(EntryKey key) {
        return client.call(node -> {
            long before = node.scheduler().nanoTime();
            long now =
                    node.scheduler() == server.clock() ? before : server.clock().nanoTime();
            Verdict verdict = server.filter(node, key.cache())
                    .check(hashOf(key), server.markers(node).latestOf(Group.around(key)), now);
            return verdict.equals(Verdict.UNKNOWN)
                    ? verdict
                    : new Verdict(verdict.begunAt() + before - now, verdict.absent());
        });
    }
}
