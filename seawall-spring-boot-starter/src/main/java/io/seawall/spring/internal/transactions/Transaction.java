package io.seawall.spring.internal.transactions;

import io.seawall.ReadOptions;
import io.seawall.Seawall;
import io.seawall.internal.support.Futures;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** What one database transaction has done to caches, and what it may therefore do with them. */
public final class Transaction {
    private static final System.Logger LOG = System.getLogger("io.seawall");

    /** Beyond this many, further changes become a clear of their cache, and further loads are not stored. */
    private static final int MAX_KEYS = 100_000;

    private static final int SENT_AT_ONCE = 1_000;

    /** How a transaction ended. */
    public enum End {
        COMMITTED,
        ROLLED_BACK,
        UNKNOWN
    }

    private record Name(String cache, String key) {}

    private final OptionalLong beganAt;
    private final Map<Name, Change> changes = new LinkedHashMap<>();
    private final Map<String, Change> clears = new LinkedHashMap<>();
    private final Set<String> changedCaches = new HashSet<>();
    private final Set<Change.Evict> loaded = new LinkedHashSet<>();
    private boolean partlyRolledBack;
    private boolean ended;

    /** Starts the record of a transaction that began at this {@link System#nanoTime()}, if that is known. */
    public Transaction(OptionalLong beganAt) {
        this.beganAt = beganAt;
    }

    /** Keeps a change for the commit, and returns false if the transaction is over and the change is due now. */
    public synchronized boolean defer(Change change) {
        if (ended) {
            return false;
        }
        String cache = change.cache().name();
        changedCaches.add(cache);
        if (change instanceof Change.Clear || changes.size() >= MAX_KEYS) {
            changes.keySet().removeIf(name -> name.cache.equals(cache));
            clears.put(cache, new Change.Clear(change.cache()));
        } else if (change instanceof Change.Put put) {
            changes.put(new Name(cache, put.key()), put);
        } else if (change instanceof Change.Evict evict) {
            changes.put(new Name(cache, evict.key()), evict);
        }
        return true;
    }

    /** Returns whether the cached value is not what this transaction would read, because it has changed the key. */
    public synchronized boolean hasChanged(String cache, String key) {
        return clears.containsKey(cache) || changes.containsKey(new Name(cache, key));
    }

    /** Returns whether what it loads for this cache may be stored and shared. */
    public synchronized boolean mayShareLoadsOf(String cache) {
        return beganAt.isPresent() && !changedCaches.contains(cache) && loaded.size() < MAX_KEYS;
    }

    /** Adds the age of this transaction's snapshot to a read's options. */
    public ReadOptions<Object> fence(ReadOptions<Object> options, Seawall node) {
        // In this order, any delay between the two clocks makes the snapshot seem older.
        long nodeNow = node.nanoTime();
        return options.since(nodeNow - (System.nanoTime() - beganAt.orElseThrow()));
    }

    /** Notes a load, which may have seen a write that no cache was told of and that is then rolled back. */
    public synchronized void loaded(Change.Evict undo) {
        if (!ended) {
            loaded.add(undo);
        }
    }

    /** Notes a rollback to a savepoint, after which no value of this transaction can be trusted. */
    public synchronized void rolledBackInPart() {
        partlyRolledBack = true;
    }

    /** Makes the changes that are due, once. The future never fails, since the transaction's outcome stands. */
    public CompletableFuture<?> end(End end) {
        List<Change> due = new ArrayList<>();
        Collection<Change> cleared;
        synchronized (this) {
            if (ended) {
                return CompletableFuture.completedFuture(true);
            }
            ended = true;
            boolean whole = end == End.COMMITTED && !partlyRolledBack;
            if (!whole) {
                due.addAll(loaded);
            }
            if (end != End.ROLLED_BACK) {
                changes.values().forEach(change -> due.add(whole ? change : change.inDoubt()));
            }
            cleared = end == End.ROLLED_BACK ? List.of() : List.copyOf(clears.values());
            changes.clear();
            clears.clear();
            changedCaches.clear();
        }
        CompletableFuture<?> done = sendAll(cleared);
        for (int from = 0; from < due.size(); from += SENT_AT_ONCE) {
            List<Change> some = due.subList(from, Math.min(from + SENT_AT_ONCE, due.size()));
            done = done.thenCompose(previous -> sendAll(some));
        }
        return done;
    }

    private static CompletableFuture<?> sendAll(Collection<Change> due) {
        return Futures.allEnded(due.stream()
                .map(change -> CompletableFuture.completedFuture(change)
                        .thenCompose(Change::send)
                        .whenComplete((delivery, failure) -> {
                            if (failure != null) {
                                LOG.log(Level.WARNING, "A cache change failed after its transaction", failure);
                            }
                        }))
                .toList());
    }
}
