package io.seawall.internal.read;

import io.seawall.SeawallException;
import io.seawall.internal.support.Futures;
import io.seawall.internal.support.Text;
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

    public void put(K key, @Nullable V value) {
        cache.checkOpen();
        EntryKey entry = keys.entryOf(key);
        Encoded encoded;
        try {
            encoded = values.encode(value);
        } catch (RuntimeException refusal) {
            // The caller has said that the old value is wrong, whatever becomes of the new one.
            Futures.resultOf(invalidateEntry(entry));
            throw refusal;
        }
        Futures.resultOf(encoded.isStorable() ? putEntry(entry, encoded) : invalidateEntry(entry));
    }

    public void invalidateAll(Iterable<? extends K> changed) {
        cache.checkOpen();
        List<EntryKey> entries = new ArrayList<>();
        changed.forEach(key -> entries.add(keys.entryOf(key)));
        List<CompletableFuture<Void>> sent = new ArrayList<>(entries.size());
        for (int from = 0; from < entries.size(); from += CHUNK) {
            entries.subList(from, Math.min(from + CHUNK, entries.size()))
                    .forEach(entry -> sent.add(invalidateEntry(entry)));
            Futures.allEnded(sent.subList(from, sent.size())).join();
        }
        sent.forEach(Futures::resultOf);
    }

    public void clear() {
        cache.checkOpen();
        Futures.resultOf(then(cache.home().clear(settle()), this::noteClear));
    }

    private CompletableFuture<Void> putEntry(EntryKey entry, Encoded value) {
        Lifetime lifetime = cache.policyOf(entry).lifetimeOf(value, 0);
        long id = cache.environment().newId();
        return then(
                cache.home().put(entry, id, value.content().payload(), lifetime, settle()), () -> noteChange(entry));
    }

    private CompletableFuture<Void> invalidateEntry(EntryKey entry) {
        return then(cache.home().invalidate(entry, settle()), () -> noteChange(entry));
    }

    private void noteChange(EntryKey entry) {
        cache.copies().written(entry);
        cache.changed(entry);
    }

    private void noteClear() {
        cache.copies().allWritten();
        cache.cleared();
    }

    /** Notes the change when the command ends, not when it is sent: a read in between may still get the old value. */
    private CompletableFuture<Void> then(CompletableFuture<Void> command, Runnable noteChange) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        command.whenComplete((none, failure) -> {
            noteChange.run();
            if (failure == null) {
                done.complete(null);
            } else {
                done.completeExceptionally(new SeawallException(
                        "A change to cache " + Text.quote(cache.name()) + " may not have reached the store; try again",
                        Futures.unwrap(failure)));
            }
        });
        return done;
    }

    private long settle() {
        return cache.settings().settle().toNanos();
    }
}
