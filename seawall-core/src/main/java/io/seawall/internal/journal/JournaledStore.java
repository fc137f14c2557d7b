package io.seawall.internal.journal;

import io.seawall.internal.stats.CacheCounters;
import io.seawall.internal.support.Futures;
import io.seawall.internal.support.Lifecycle;
import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Lease;
import io.seawall.spi.Lifetime;
import io.seawall.spi.Payload;
import io.seawall.spi.StoreClient;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * The store, as one cache uses it. It sends commands through the journal, counts failures, and knows which writes
 * {@code close} must wait for.
 */
public final class JournaledStore {
    private final StoreClient store;
    private final Journal journal;
    private final CacheCounters counters;
    private final Set<CompletableFuture<?>> unfinishedWrites = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    private final String cache;

    public JournaledStore(String cache, StoreClient store, Journal journal, CacheCounters counters) {
        this.cache = cache;
        this.store = store;
        this.journal = journal;
        this.counters = counters;
    }

    /** Returns whether a change that this node made to the key has not reached the store yet. */
    public boolean lacksChange(EntryKey key) {
        return journal.isPending(key);
    }

    public CompletableFuture<Entry> read(EntryKey key) {
        return ask(key, () -> store.read(key));
    }

    public List<CompletableFuture<Entry>> readAll(List<EntryKey> keys) {
        List<CompletableFuture<Entry>> replies = journal.readAll(keys);
        replies.forEach(this::countFailure);
        return replies;
    }

    public CompletableFuture<Entry> peek(EntryKey key) {
        return ask(key, () -> store.peek(key));
    }

    /**
     * Asks for the lease. With {@code withClears} the times in a granted entry include clears too, which costs a round
     * trip.
     */
    public CompletableFuture<Entry> acquire(EntryKey key, long token, long seenId, Lease replaced, boolean withClears) {
        CompletableFuture<Entry> reply = ask(key, () -> store.acquire(key, token, seenId, replaced));
        if (!withClears) {
            return reply;
        }
        // After the grant, so that a clear is either seen here or will still remove the lease.
        return reply.thenCompose(
                entry -> peek(ClearMarker.markerOf(cache)).thenApply(clear -> withClear(entry, clear)));
    }

    public CompletableFuture<Boolean> renew(EntryKey key, long token) {
        return send(() -> store.renew(key, token));
    }

    public CompletableFuture<Entry> fill(EntryKey key, long token, Payload payload, Lifetime lifetime) {
        return write(() -> journal.read(key, () -> store.fill(key, token, payload, lifetime)));
    }

    public CompletableFuture<Void> release(EntryKey key, long token, Lease.Release reason) {
        // Even while closing: other nodes would otherwise wait for the lease to expire.
        CompletableFuture<Void> reply = store.release(key, token, reason);
        countFailure(reply);
        return awaitedByClose(reply);
    }

    public CompletableFuture<Void> invalidate(EntryKey key, long settle) {
        return write(() -> journal.change(key, settle, () -> store.invalidate(key, settle)));
    }

    public CompletableFuture<Void> put(EntryKey key, long id, Payload payload, Lifetime lifetime, long settle) {
        return write(() -> journal.put(key, settle, () -> store.put(key, id, payload, lifetime, settle)));
    }

    public CompletableFuture<Void> clear(long settle) {
        return write(() -> journal.clear(cache, settle));
    }

    /** Refuses further commands, and returns a future of the end of the writes under way. */
    public CompletableFuture<?> close() {
        closed = true;
        return Futures.allEnded(List.copyOf(unfinishedWrites));
    }

    private CompletableFuture<Entry> ask(EntryKey key, Supplier<CompletableFuture<Entry>> command) {
        return send(() -> journal.read(key, command));
    }

    private <T> CompletableFuture<T> write(Supplier<CompletableFuture<T>> command) {
        return awaitedByClose(send(command));
    }

    @SuppressWarnings("CollectionUndefinedEquality") // Identity is what is meant.
    private <T> CompletableFuture<T> awaitedByClose(CompletableFuture<T> reply) {
        unfinishedWrites.add(reply);
        reply.whenComplete((result, failure) -> unfinishedWrites.remove(reply));
        return reply;
    }

    private <T> CompletableFuture<T> send(Supplier<CompletableFuture<T>> command) {
        if (closed) {
            return CompletableFuture.failedFuture(Lifecycle.closedException());
        }
        CompletableFuture<T> reply = command.get();
        countFailure(reply);
        return reply;
    }

    private void countFailure(CompletableFuture<?> reply) {
        reply.whenComplete((result, failure) -> {
            if (failure != null) {
                counters.storeFailed(failure);
            }
        });
    }

    private static Entry withClear(Entry entry, Entry marker) {
        return new Entry(
                entry.gen(),
                Math.max(entry.changedAt(), ClearMarker.changedAt(marker)),
                Math.max(entry.settledAt(), marker.settledAt()),
                entry.value(),
                entry.lease());
    }
}
