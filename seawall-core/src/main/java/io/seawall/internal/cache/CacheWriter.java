package io.seawall.internal.cache;

import io.seawall.Delivery;
import io.seawall.internal.journal.DeferredException;
import io.seawall.internal.journal.JournaledStore;
import io.seawall.internal.key.KeyMapper;
import io.seawall.internal.policy.Policies;
import io.seawall.internal.support.Environment;
import io.seawall.internal.support.Futures;
import io.seawall.internal.value.Outcome;
import io.seawall.internal.value.ValueMapper;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Lifetime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Makes a cache's changes: in the store first, and then in what this node knows. */
public record CacheWriter<K, V>(
        KeyMapper<K> keys,
        ValueMapper<K, V> values,
        JournaledStore store,
        Policies policies,
        ChangeListener listener,
        Environment environment) {
    /** Keeps {@code invalidateAll} within the store's queue. */
    private static final int CHUNK = 1_000;

    /** Is told of each change when its command has ended, so that this node's copies and flights learn of it. */
    public interface ChangeListener {
        void written(EntryKey key);

        void allWritten();
    }

    CompletableFuture<Delivery> put(K key, @Nullable V value, @Nullable Duration ttl) {
        environment.lifecycle().checkOpen();
        EntryKey entry = keys.entryOf(key);
        try {
            Outcome.Loaded encoded = values.encode(key, value, ttl);
            return encoded.isStorable() ? putEntry(entry, encoded) : invalidateEntry(entry);
        } catch (RuntimeException refusal) {
            // The caller has said that the old value is wrong, even if the new one cannot be stored.
            CompletableFuture<Delivery> refused = new CompletableFuture<>();
            invalidateEntry(entry).whenComplete((delivery, failure) -> refused.completeExceptionally(refusal));
            return refused;
        }
    }

    CompletableFuture<Delivery> invalidate(K key) {
        environment.lifecycle().checkOpen();
        return invalidateEntry(keys.entryOf(key));
    }

    Delivery invalidateAll(Iterable<? extends K> changed) {
        environment.lifecycle().checkOpen();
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

    CompletableFuture<Delivery> clear() {
        environment.lifecycle().checkOpen();
        return then(store.clear(settle()), listener::allWritten);
    }

    /** Returns the same outcome on the callback pool, since a user's continuation must not run on an I/O thread. */
    CompletableFuture<Delivery> offIoThread(CompletableFuture<Delivery> change) {
        return change.whenCompleteAsync((delivery, failure) -> {}, environment.scheduler());
    }

    private CompletableFuture<Delivery> putEntry(EntryKey entry, Outcome.Loaded value) {
        Lifetime lifetime = policies.of(entry).lifetimeOf(value, 0);
        long id = environment.newId();
        return then(store.put(entry, id, value.encoded().payload(), lifetime, settle()), () -> listener.written(entry));
    }

    private CompletableFuture<Delivery> invalidateEntry(EntryKey entry) {
        return then(store.invalidate(entry, settle()), () -> listener.written(entry));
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
        return policies.settings().settle().toNanos();
    }
}
