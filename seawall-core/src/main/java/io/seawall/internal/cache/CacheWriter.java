package io.seawall.internal.cache;

import io.seawall.Delivery;
import io.seawall.internal.journal.ChangeTarget;
import io.seawall.internal.journal.Deliveries;
import io.seawall.internal.journal.JournaledStore;
import io.seawall.internal.key.KeyMapper;
import io.seawall.internal.policy.Policies;
import io.seawall.internal.support.Environment;
import io.seawall.internal.support.Futures;
import io.seawall.internal.value.Outcome;
import io.seawall.internal.value.ValueMapper;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Group;
import io.seawall.spi.Lifetime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Makes a cache's changes. The journal tells the rest of the node when each has ended. */
public record CacheWriter<K, V>(
        KeyMapper<K> keys, ValueMapper<K, V> values, JournaledStore store, Policies policies, Environment environment) {
    /** Keeps {@code invalidateAll} within the store's queue. */
    private static final int CHUNK = 1_000;

    CompletableFuture<Delivery> put(K key, @Nullable V value, @Nullable Duration ttl, Collection<String> tags) {
        environment.lifecycle().checkOpen();
        EntryKey entry = keys.entryOf(key);
        try {
            Outcome.Loaded encoded = values.encode(key, value, ttl, tags);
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

    /** Clears the keys whose text starts with this scope, or all if it is empty. */
    CompletableFuture<Delivery> clear(String scope) {
        environment.lifecycle().checkOpen();
        return Deliveries.of(store.invalidate(ChangeTarget.of(new Group(keys.cache(), scope)), settle()));
    }

    CompletableFuture<Delivery> offIoThread(CompletableFuture<Delivery> change) {
        return Deliveries.on(environment.scheduler(), change);
    }

    private CompletableFuture<Delivery> putEntry(EntryKey entry, Outcome.Loaded value) {
        Lifetime lifetime = policies.of(entry).lifetimeOf(value, 0);
        long id = environment.newId();
        return Deliveries.of(store.put(entry, id, value.encoded().payload(), lifetime, settle()));
    }

    private CompletableFuture<Delivery> invalidateEntry(EntryKey entry) {
        return Deliveries.of(store.invalidate(ChangeTarget.of(entry), settle()));
    }

    private long settle() {
        return policies.settings().settle().toNanos();
    }
}
