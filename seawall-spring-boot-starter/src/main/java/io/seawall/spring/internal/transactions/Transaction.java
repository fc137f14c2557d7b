package io.seawall.spring.internal.transactions;

import io.seawall.ReadOptions;
import io.seawall.Seawall;
import io.seawall.SeawallCache;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What one database transaction has done to caches, and what it may therefore do with them. */
public final class Transaction {
    private static final System.Logger LOG = System.getLogger("io.seawall");

    /** Beyond this many, further changes become a clear of their cache, and further loads are not shared. */
    private static final int MAX_KEYS = 100_000;

    /** Beyond this many bytes, further loads are not kept for the commit. */
    private static final int MAX_HELD = 32 << 20;

    private static final int OVERHEAD_OF_A_LOAD = 1 << 10;
    private static final int SENT_AT_ONCE = 1_000;

    /** How a transaction ended. */
    enum End {
        COMMITTED,
        ROLLED_BACK,
        UNKNOWN
    }

    private record Name(String cache, String key) {}

    /**
     * A load that waits for the commit.
     *
     * @param copy gives a new instance of the value as it was loaded
     */
    public record Held(
            SeawallCache<String, Object> cache,
            String key,
            Supplier<@Nullable Object> copy,
            Seawall node,
            long loadedAt) {

        public Held(SeawallCache<String, Object> cache, String key, Supplier<@Nullable Object> copy, Seawall node) {
            this(cache, key, copy, node, node.nanoTime());
        }

        /** Others may change the row meanwhile, so this is trusted no longer than any other copy. */
        boolean isTrusted() {
            return node.nanoTime() - loadedAt < cache.settings().maxLag().toNanos();
        }
    }

    private final OptionalLong beganAt;
    private final boolean readOnly;
    private final Map<Name, Change> changes = new LinkedHashMap<>();
    private final Map<String, Change> clears = new LinkedHashMap<>();
    private final Set<String> changedCaches = new HashSet<>();
    private final Set<Change.Evict> loaded = new LinkedHashSet<>();
    private final Map<String, Map<String, Held>> heldByCache = new LinkedHashMap<>();
    private @Nullable String opener;
    private long heldBytes;
    private int suspensions;
    private boolean partlyRolledBack;
    private boolean ended;

    /**
     * Starts the record of a transaction.
     *
     * @param beganAt its {@link System#nanoTime()}; without that, nothing that it loads is stored
     * @param opener the qualified name of the method that it was begun for
     */
    Transaction(OptionalLong beganAt, boolean readOnly, @Nullable String opener) {
        this.beganAt = beganAt;
        this.readOnly = readOnly;
        this.opener = opener;
    }

    /** Notes a call of a cached method, and returns whether the transaction can have written nothing before it. */
    public synchronized boolean enter(String method) {
        boolean begunForIt = method.equals(opener);
        opener = null;
        return readOnly || begunForIt;
    }

    /** Returns how often it has made way for work that commits by itself. */
    public synchronized int suspensions() {
        return suspensions;
    }

    synchronized void suspended() {
        suspensions++;
        // That work may change the rows behind these loads.
        heldByCache.clear();
    }

    /** Keeps a change for the commit, and returns false if the transaction is over and the change is due now. */
    public synchronized boolean defer(Change change) {
        if (ended) {
            return false;
        }
        String cache = change.cache().name();
        changedCaches.add(cache);
        heldByCache.remove(cache);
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

    /** Returns the value that it has put or loaded under this key, if it has one that others cannot see yet. */
    public synchronized @Nullable Supplier<@Nullable Object> ownValue(String cache, String key) {
        if (changes.get(new Name(cache, key)) instanceof Change.Put put) {
            return partlyRolledBack ? null : put.copy();
        }
        Held held = heldByCache.getOrDefault(cache, Map.of()).get(key);
        return held == null || !held.isTrusted() ? null : held.copy;
    }

    /** Keeps a load for the commit, since it may show writes that are yet to be rolled back. */
    public synchronized void hold(Held load, int bytes) {
        if (!ended && mayShareLoadsOf(load.cache.name()) && heldBytes + bytes <= MAX_HELD) {
            heldBytes += bytes + OVERHEAD_OF_A_LOAD;
            heldByCache
                    .computeIfAbsent(load.cache.name(), name -> new LinkedHashMap<>())
                    .put(load.key, load);
        }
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

    /** Notes a shared load, to undo on a rollback: its method may have written, and read-only is only a hint. */
    public synchronized void loaded(Change.Evict undo) {
        if (!ended) {
            loaded.add(undo);
        }
    }

    /** Notes a rollback to a savepoint, after which no value of this transaction can be trusted. */
    synchronized void rolledBackInPart() {
        heldByCache.clear();
        partlyRolledBack = true;
    }

    /** Makes the changes that are due, once. The future never fails, since the transaction's outcome stands. */
    CompletableFuture<?> end(End end) {
        List<Held> held = new ArrayList<>();
        List<Change> due = new ArrayList<>();
        List<Change> cleared;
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
            if (end == End.COMMITTED) {
                heldByCache.values().forEach(loads -> held.addAll(loads.values()));
            }
            heldByCache.clear();
            changes.clear();
            clears.clear();
            changedCaches.clear();
        }
        // Nobody waits for these: each may queue behind another caller's load.
        inBatches(held, this::offer);
        return inBatches(cleared, Transaction::send).thenCompose(done -> inBatches(due, Transaction::send));
    }

    /** Stores a held load as a read would, so not if the key has a value or has changed since this began. */
    private CompletableFuture<?> offer(Held load) {
        return load.cache.getAsync(
                load.key,
                key -> CompletableFuture.completedFuture(load.copy.get()),
                fence(ReadOptions.defaults(), load.node));
    }

    private static CompletableFuture<?> send(Change change) {
        return CompletableFuture.completedFuture(change)
                .thenCompose(Change::send)
                .whenComplete((delivery, failure) -> {
                    if (failure != null) {
                        LOG.log(Level.WARNING, "A cache change failed after its transaction", failure);
                    }
                });
    }

    private static <T> CompletableFuture<?> inBatches(List<T> all, Function<T, CompletableFuture<?>> step) {
        CompletableFuture<?> done = CompletableFuture.completedFuture(true);
        for (int from = 0; from < all.size(); from += SENT_AT_ONCE) {
            List<T> some = all.subList(from, Math.min(from + SENT_AT_ONCE, all.size()));
            done = done.thenCompose(
                    previous -> CompletableFuture.allOf(some.stream().map(step).toArray(CompletableFuture<?>[]::new))
                            .handle((none, failure) -> true));
        }
        return done;
    }
}
