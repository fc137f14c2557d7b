package io.seawall.internal.copy;

import io.seawall.internal.journal.JournaledStore;
import io.seawall.internal.key.CacheKey;
import io.seawall.internal.policy.Policies;
import io.seawall.internal.stats.CacheCounters;
import io.seawall.internal.support.Environment;
import io.seawall.internal.support.Futures;
import io.seawall.internal.value.Outcome;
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
 * the entry was read. A reader that finds one missing or old fills it from the entry, so changes never touch replicas.
 */
public final class ReplicaReader {
    /** Stands for the entry itself, in place of the index of a replica. */
    private static final int NO_REPLICA = -1;

    /** How long a replica is served if it was filled during a reload of its value. */
    private static final long RELOAD_RECHECK = Duration.ofMillis(100).toNanos();

    private final LocalCopies copies;
    private final JournaledStore store;
    private final Policies policies;
    private final CacheCounters counters;
    private final Environment environment;
    private final Replicas replicas;
    private final EntryWatches watches;
    private final Set<Slot> refilling = ConcurrentHashMap.newKeySet();

    private record Slot(EntryKey key, int index) {}

    public ReplicaReader(
            Replicas replicas,
            LocalCopies copies,
            JournaledStore store,
            Policies policies,
            CacheCounters counters,
            Environment environment) {
        this.replicas = replicas;
        this.watches = new EntryWatches(store);
        this.copies = copies;
        this.store = store;
        this.policies = policies;
        this.counters = counters;
        this.environment = environment;
    }

    /**
     * Reads a replica, or returns null if this read should go to the entry. The future never fails; it gives null if
     * the replica cannot be served.
     */
    public @Nullable CompletableFuture<Outcome.@Nullable Cached> tryRead(CacheKey key) {
        int index = choose(key.entry());
        return index == NO_REPLICA ? null : read(key, index);
    }

    /**
     * Returns the replica for the next read, or {@link #NO_REPLICA}. A random choice for each read spreads the load
     * even in a small fleet.
     */
    private int choose(EntryKey key) {
        int count = countOf(key);
        // A replica's age is estimated from another server's clock. Read-your-writes must not depend on an estimate.
        if (count == 0
                || store.lacksChange(key)
                || copies.wasWrittenWithin(key, 2 * policies.settings().maxLag().toNanos())) {
            return NO_REPLICA;
        }
        return environment.random().nextInt(replicas.areOnHotStore() ? 0 : NO_REPLICA, count);
    }

    private CompletableFuture<Outcome.@Nullable Cached> read(CacheKey key, int index) {
        ChangeSnapshot asked = copies.snapshot(key.entry());
        long unwrittenSince = watches.unwrittenSince(key.entry(), asked.time());
        return replicas.read(key.entry(), index).handle((replica, failure) -> {
            if (failure != null) {
                counters.storeFailed(failure);
                return null;
            }
            long now = environment.now();
            Outcome.Cached answer = replica != null
                            && replica.confirmedAt() >= unwrittenSince
                            && isTrusted(key.entry(), replica, asked, now)
                    ? accept(key, replica, asked)
                    : null;
            if (replica == null || answer == null || now >= replica.confirmedAt() + policies.maxLag() / 2) {
                refill(key.entry(), index);
            }
            return answer;
        });
    }

    /** Fills every replica of a key, if it has any. */
    public CompletableFuture<?> refillAll(EntryKey key) {
        List<CompletableFuture<?>> refills = new ArrayList<>();
        for (int index = countOf(key) - 1; index >= 0; index--) {
            refills.add(refill(key, index));
        }
        return Futures.allEnded(refills);
    }

    /** Lets go of a key that has cooled. */
    public void forget(EntryKey key) {
        watches.forget(key);
    }

    private int countOf(EntryKey key) {
        int wanted = policies.of(key).replicas();
        return wanted == 0 ? 0 : replicas.usable(wanted);
    }

    private boolean isTrusted(EntryKey key, Replica replica, ChangeSnapshot asked, long now) {
        long confirmedAt = replica.confirmedAt();
        // A time in the future means that the server's clock was set back.
        if (confirmedAt > now || now >= confirmedAt + policies.maxLag() || asked.knowsOfChangeSince(confirmedAt)) {
            return false;
        }
        List<String> tags = Objects.requireNonNull(replica.value().payload()).tags();
        if (store.lacksChange(tags)
                || copies.tagChangedWithin(
                        tags, 2 * policies.settings().maxLag().toNanos())) {
            return false;
        }
        // Only the entry can grant a reload. A replica filled after the reload was due means that the reload had begun.
        long reloadAt = reloadAt(key, replica.value());
        return now < reloadAt || (confirmedAt >= reloadAt && now < confirmedAt + RELOAD_RECHECK);
    }

    private Outcome.@Nullable Cached accept(CacheKey key, Replica replica, ChangeSnapshot asked) {
        StoredValue value = replica.value();
        Entry current = new Entry(value.gen(), Entry.NEVER, Entry.NEVER, value, Lease.FREE);
        return copies.learn(key, current, asked.backdatedTo(replica.confirmedAt()), false);
    }

    private CompletableFuture<?> refill(EntryKey key, int index) {
        Slot slot = new Slot(key, index);
        if (!refilling.add(slot)) {
            return CompletableFuture.completedFuture(true);
        }
        long askedAt = environment.now();
        long life = policies.settings().maxLag().toNanos();
        return store.read(key, false)
                .thenCompose(entry -> {
                    StoredValue value = entry.currentValue();
                    return value != null && isWorthCopying(key, value, entry.lease(), askedAt)
                            ? replicas.write(key, index, new Replica(value, askedAt), life)
                            : CompletableFuture.completedFuture(null);
                })
                .whenComplete((none, failure) -> refilling.remove(slot));
    }

    /** A value that is due for a reload is not copied until a reader of the entry has begun that reload. */
    private boolean isWorthCopying(EntryKey key, StoredValue value, Lease lease, long askedAt) {
        return value.payload() != null
                && !value.payload().isDamaged()
                && (askedAt < reloadAt(key, value) || lease.state() != Lease.State.FREE);
    }

    private long reloadAt(EntryKey key, StoredValue value) {
        return policies.of(key).deadlinesOf(value).reloadAt();
    }
}
