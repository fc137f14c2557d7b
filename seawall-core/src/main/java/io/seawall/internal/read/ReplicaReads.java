package io.seawall.internal.read;

import io.seawall.internal.local.CacheKey;
import io.seawall.internal.local.Content;
import io.seawall.internal.local.Stamp;
import io.seawall.internal.support.Futures;
import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Lease;
import io.seawall.spi.Replicas;
import io.seawall.spi.Replicas.Replica;
import io.seawall.spi.StoredValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Spreads a hot key's reads over its replicas. A replica is trusted as a local copy is: for {@code max-lag} from when
 * home was asked. Whoever finds one missing or old fills it from home, so a change need not chase it.
 */
final class ReplicaReads {
    static final int HOME = -1;

    private final CacheState cache;
    private final Replicas replicas;
    private final Set<Slot> refilling = ConcurrentHashMap.newKeySet();

    private record Slot(EntryKey key, int index) {}

    ReplicaReads(CacheState cache, Replicas replicas) {
        this.cache = cache;
        this.replicas = replicas;
    }

    /** Returns the replica for the next read, or {@link #HOME}. A draw for each read spreads even a small fleet. */
    int choose(EntryKey key) {
        int count = countOf(key);
        // Twice, because a replica's age has passed through two nodes' estimates of another server's clock.
        if (count == 0
                || cache.copies()
                        .hasChangedWithin(key, 2 * cache.settings().maxLag().toNanos())) {
            return HOME;
        }
        return cache.environment().random().nextInt(replicas.areOnHotStore() ? 0 : HOME, count);
    }

    /** Returns the replica's value, or null if the caller should go home instead. It never fails. */
    CompletableFuture<Answer.@Nullable Stored> read(CacheKey key, int index) {
        Stamp asked = cache.copies().stamp(key.entry());
        return replicas.read(key.entry(), index).handle((replica, failure) -> {
            if (failure != null) {
                cache.counters().storeFailed(failure);
                return null;
            }
            long now = cache.environment().scheduler().nanoTime();
            if (replica == null
                    || now >= replica.confirmedAt() + cache.settings().maxLag().toNanos() / 2) {
                refill(key.entry(), index);
            }
            return replica == null ? null : consider(key, replica, asked, now);
        });
    }

    /** Fills every replica of a key, if it has any. */
    CompletableFuture<?> refillAll(EntryKey key) {
        List<CompletableFuture<?>> refills = new ArrayList<>();
        for (int index = countOf(key) - 1; index >= 0; index--) {
            refills.add(refill(key, index));
        }
        return Futures.allEnded(refills);
    }

    private int countOf(EntryKey key) {
        int wanted = cache.policyOf(key).replicas();
        return wanted == 0 ? 0 : replicas.usable(wanted);
    }

    private Answer.@Nullable Stored consider(CacheKey key, Replica replica, Stamp asked, long now) {
        StoredValue value = replica.value();
        // Only home knows of the lease, so a value that is due for a reload is read there.
        if (value.payload() == null
                || now >= replica.confirmedAt() + cache.maxLag()
                || now >= cache.policyOf(key.entry()).deadlinesOf(value).reloadAt()) {
            return null;
        }
        Entry current = new Entry(value.gen(), Entry.NEVER, Entry.NEVER, value, Lease.FREE);
        Stamp inherited = new Stamp(Math.min(replica.confirmedAt(), asked.time()), asked.slot(), asked.lastChange());
        return cache.consider(key, current, new Content(value.payload()), inherited, false);
    }

    private CompletableFuture<?> refill(EntryKey key, int index) {
        Slot slot = new Slot(key, index);
        if (!refilling.add(slot)) {
            return CompletableFuture.completedFuture(true);
        }
        long askedAt = cache.environment().scheduler().nanoTime();
        long life = cache.settings().maxLag().toNanos();
        return cache.home()
                .read(key)
                .thenCompose(entry -> {
                    StoredValue value = entry.currentValue();
                    return value == null
                                    || value.payload() == null
                                    || value.payload().isDamaged()
                            ? CompletableFuture.completedFuture(null)
                            : replicas.write(key, index, new Replica(value, askedAt), life);
                })
                .whenComplete((none, failure) -> refilling.remove(slot));
    }
}
