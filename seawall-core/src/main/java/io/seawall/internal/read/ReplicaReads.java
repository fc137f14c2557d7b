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
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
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

    /** How long a replica is served on the word that a reload of its value is under way. */
    private static final long RELOAD_RECHECK = Duration.ofMillis(100).toNanos();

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
        // A replica's age rests on estimates of another server's clock. Reading one's own writes must not.
        if (count == 0
                || cache.home().lacksChange(key)
                || cache.copies()
                        .wasWrittenWithin(key, 2 * cache.settings().maxLag().toNanos())) {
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
            Answer.Stored answer =
                    replica != null && isTrusted(key.entry(), replica, asked, now) ? accept(key, replica, asked) : null;
            if (replica == null || answer == null || now >= replica.confirmedAt() + cache.maxLag() / 2) {
                refill(key.entry(), index);
            }
            return answer;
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

    private boolean isTrusted(EntryKey key, Replica replica, Stamp asked, long now) {
        long confirmedAt = replica.confirmedAt();
        // One from the future shows that its server's clock was set back.
        if (confirmedAt > now || now >= confirmedAt + cache.maxLag() || asked.knowsOfChangeSince(confirmedAt)) {
            return false;
        }
        // Only home can grant a reload. A replica filled after one fell due shows that it had begun.
        long reloadAt = reloadAt(key, replica.value());
        return now < reloadAt || (confirmedAt >= reloadAt && now < confirmedAt + RELOAD_RECHECK);
    }

    private Answer.@Nullable Stored accept(CacheKey key, Replica replica, Stamp asked) {
        StoredValue value = replica.value();
        Entry current = new Entry(value.gen(), Entry.NEVER, Entry.NEVER, value, Lease.FREE);
        Stamp inherited = new Stamp(Math.min(replica.confirmedAt(), asked.time()), asked.slot(), asked.lastChange());
        return cache.consider(key, current, new Content(Objects.requireNonNull(value.payload())), inherited, false);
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
                    return value != null && isWorthCopying(key, value, entry.lease(), askedAt)
                            ? replicas.write(key, index, new Replica(value, askedAt), life)
                            : CompletableFuture.completedFuture(null);
                })
                .whenComplete((none, failure) -> refilling.remove(slot));
    }

    /** A value that is due for a reload stays at home until a reader has come there and begun one. */
    private boolean isWorthCopying(EntryKey key, StoredValue value, Lease lease, long askedAt) {
        return value.payload() != null
                && !value.payload().isDamaged()
                && (askedAt < reloadAt(key, value) || lease.state() != Lease.State.FREE);
    }

    private long reloadAt(EntryKey key, StoredValue value) {
        return cache.policyOf(key).deadlinesOf(value).reloadAt();
    }
}
