package io.seawall.internal.read;

import io.seawall.Delivery;
import io.seawall.internal.journal.DeferredException;
import io.seawall.internal.support.Futures;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Lifetime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Makes a cache's changes: in the store first, and then in what this node knows. */
public final class Writer<K, V> {
    /** Keeps {@code invalidateAll} within the store's queue. */
    private static final int CHUNK = 1_000;

    private final CacheState cache;
    private final Keys<K> keys;
    private final Values<V> values;

    public Writer(CacheState cache, Keys<K> keys, Values<V> values) {
        this.cache = cache;
        this.keys = keys;
        this.values = values;
    }

    public CompletableFuture<Delivery> put(K key, @Nullable V value) {
        cache.checkOpen();
        EntryKey entry = keys.entryOf(key);
        try {
            Encoded encoded = values.encode(value);
            return encoded.isStorable() ? putEntry(entry, encoded) : invalidateEntry(entry);
        } catch (RuntimeException refusal) {
            // The caller has said that the old value is wrong, whatever becomes of the new one.
            CompletableFuture<Delivery> refused = new CompletableFuture<>();
            invalidateEntry(entry).whenComplete((delivery, failure) -> refused.completeExceptionally(refusal));
            return refused;
        }
    }

    public CompletableFuture<Delivery> invalidate(K key) {
        cache.checkOpen();
        return invalidateEntry(keys.entryOf(key));
    }

    public Delivery invalidateAll(Iterable<? extends K> changed) {
        cache.checkOpen();
        List<EntryKey> entries = new ArrayList<>();
        changed.forEach(key -> entries.add(keys.entryOf(key)));
        boolean deferred = false;
        for (int from = 0; from < entries.size(); from += CHUNK) {
            List<CompletableFuture<Delivery>> sent =
                    entries.subList(from, Math.min(from + CHUNK, entries.size())).stream()
                            .map(this::invalidateEntry)
                            .toList();
            for (CompletableFuture<Delivery> each : sent) {
                deferred |= Futures.resultOf(each) == Delivery.DEFERRED;
            }
        }
        return deferred ? Delivery.DEFERRED : Delivery.DELIVERED;
    }

    public CompletableFuture<Delivery> clear() {
        cache.checkOpen();
        return then(cache.home().clear(settle()), cache::allWritten);
    }

    /** Returns the same outcome on the callback pool, since a user's continuation must not run on an I/O thread. */
    public CompletableFuture<Delivery> offIoThread(CompletableFuture<Delivery> change) {
        return change.whenCompleteAsync(
                (delivery, failure) -> {}, cache.environment().scheduler());
    }

    private CompletableFuture<Delivery> putEntry(EntryKey entry, Encoded value) {
        Lifetime lifetime = cache.policyOf(entry).lifetimeOf(value, 0);
        long id = cache.environment().newId();
        return then(
                cache.home().put(entry, id, value.content().payload(), lifetime, settle()), () -> cache.written(entry));
    }

    private CompletableFuture<Delivery> invalidateEntry(EntryKey entry) {
        return then(cache.home().invalidate(entry, settle()), () -> cache.written(entry));
    }

    /** Notes the change when the command ends, not when it is sent: a read in between may still get the old value. */
    private CompletableFuture<Delivery> then(CompletableFuture<Void> command, Runnable noteChange) {
        CompletableFuture<Delivery> done = new CompletableFuture<>();
        command.whenComplete((none, failure) -> {
            noteChange.run();
            if (failure == null) {
                done.complete(Delivery.DELIVERED);
            } else if (Futures.unwrap(failure) instanceof DeferredException) {
                done.complete(Delivery.DEFERRED);
            } else {
                done.completeExceptionally(Futures.unwrap(failure));
            }
        });
        return done;
    }

    private long settle() {
        return cache.settings().settle().toNanos();
    }
}
