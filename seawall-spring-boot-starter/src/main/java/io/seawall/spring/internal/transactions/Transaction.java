package io.seawall.spring.internal.transactions;

import io.seawall.SeawallCache;
import io.seawall.spi.Caller;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What one database transaction has done to caches, and what must happen to them when it ends. */
public final class Transaction {
    private static final System.Logger LOG = System.getLogger("io.seawall");

    /** Beyond this many bytes, further loads are not kept for the commit. */
    private static final int MAX_HELD = 32 << 20;

    private static final int OVERHEAD_OF_A_LOAD = 1 << 10;
    private static final int SENT_AT_ONCE = 1_000;

    enum Mode {
        READ_ONLY,
        READ_WRITE,
        REACTIVE
    }

    /** How a transaction ended. */
    enum End {
        COMMITTED,
        ROLLED_BACK,
        UNKNOWN
    }

    /** A load that waits for the commit, and the {@link System#nanoTime()} at which it ended. */
    private record Held(Caller.UncommittedValue value, long loadedAt) {}

    private final OptionalLong beganAt;
    private final Mode mode;
    private final boolean onJdbc;
    private final Map<String, Map<String, Held>> heldByCache = new LinkedHashMap<>();
    private final PendingChanges onCommit = new PendingChanges(this::dropHeld);
    private final PendingChanges onRollback = new PendingChanges((cache, key) -> {});
    private long heldBytes;
    private int suspensions;
    private boolean partlyRolledBack;
    private boolean ended;

    /** Takes the {@link System#nanoTime()} of its start; without that, nothing that it loads is stored. */
    Transaction(OptionalLong beganAt, Mode mode, boolean onJdbc) {
        this.beganAt = beganAt;
        this.mode = mode;
        this.onJdbc = onJdbc;
    }

    OptionalLong beganAt() {
        return beganAt;
    }

    boolean isReadOnly() {
        return mode == Mode.READ_ONLY;
    }

    /** Returns whether {@link Transactions#databaseUse} tells what it holds and does. */
    boolean isOnJdbc() {
        return onJdbc;
    }

    boolean isReactive() {
        return mode == Mode.REACTIVE;
    }

    /** Returns how often it has made way for work that commits by itself. */
    public synchronized int suspensions() {
        return suspensions;
    }

    synchronized void suspended() {
        suspensions++;
        // That work may change the rows behind these loads.
        dropHeld();
    }

    /** Keeps a change for the commit, and returns false if the transaction is over and the change is due now. */
    public synchronized boolean defer(Change change) {
        if (ended) {
            return false;
        }
        onCommit.add(change);
        if (change instanceof Change.Tag) {
            // Any of them may have this tag.
            dropHeld();
        }
        return true;
    }

    /** As {@link #defer}, for an eviction that is due after a rollback too. */
    public synchronized boolean deferWhateverTheEnd(Change eviction) {
        if (!ended) {
            onRollback.add(eviction);
        }
        return defer(eviction);
    }

    /** Returns whether the cached value is not what this transaction would read, because it has changed the key. */
    public synchronized boolean hasChanged(String cache, String key) {
        return onCommit.includes(cache, key);
    }

    /** Returns whether a cached value that has tags may not be what this transaction would read. */
    public synchronized boolean hasEvictedTags() {
        return onCommit.includesTags();
    }

    synchronized boolean hasChanged(String cache) {
        return onCommit.includes(cache);
    }

    /** Returns the value that it has put or loaded under this key, if it has one that others cannot see yet. */
    public synchronized @Nullable Supplier<@Nullable Object> ownValue(SeawallCache<String, Object> cache, String key) {
        Change.Put put = onCommit.putOf(cache.name(), key);
        if (put != null) {
            return partlyRolledBack ? null : put.copy();
        }
        Held held = heldByCache.getOrDefault(cache.name(), Map.of()).get(key);
        // Others may change the row meanwhile, so it is trusted no longer than any other copy.
        return held == null
                        || System.nanoTime() - held.loadedAt
                                >= cache.settings().maxLag().toNanos()
                ? null
                : held.value::get;
    }

    /** Keeps a load for the commit, since it may show writes that are yet to be rolled back. */
    synchronized void hold(String cache, String key, Caller.UncommittedValue value) {
        if (!ended && beganAt.isPresent() && heldBytes + value.size() <= MAX_HELD) {
            heldBytes += value.size() + OVERHEAD_OF_A_LOAD;
            heldByCache
                    .computeIfAbsent(cache, name -> new LinkedHashMap<>())
                    .put(key, new Held(value, System.nanoTime()));
        }
    }

    synchronized boolean holdsLoads() {
        return !heldByCache.isEmpty();
    }

    synchronized void dropHeld() {
        heldByCache.clear();
    }

    private synchronized void dropHeld(String cache, @Nullable String key) {
        if (key == null) {
            heldByCache.remove(cache);
        } else {
            heldByCache.getOrDefault(cache, new HashMap<>()).remove(key);
        }
    }

    /** Notes a rollback to a savepoint, after which no value of this transaction can be trusted. */
    synchronized void rolledBackInPart() {
        dropHeld();
        partlyRolledBack = true;
    }

    /** Makes the changes that are due, once. The future never fails, since the transaction's outcome stands. */
    CompletableFuture<?> end(End end) {
        List<Held> held = new ArrayList<>();
        List<Change> due;
        List<Change> wide;
        synchronized (this) {
            if (ended) {
                return CompletableFuture.completedFuture(true);
            }
            ended = true;
            boolean whole = end == End.COMMITTED && !partlyRolledBack;
            PendingChanges pending = end == End.ROLLED_BACK ? onRollback : onCommit;
            wide = pending.wide();
            due = whole
                    ? pending.ofKeys()
                    : pending.ofKeys().stream().map(Change::inDoubt).toList();
            if (end == End.COMMITTED) {
                // What it loaded under a key that it has changed may be from before its last write.
                heldByCache.forEach((cache, loads) -> loads.forEach((key, load) -> {
                    if (!hasChanged(cache, key)) {
                        held.add(load);
                    }
                }));
            }
            dropHeld();
            onCommit.forget();
            onRollback.forget();
        }
        // Nobody waits for these, as the caller still holds its connection.
        inBatches(held, load -> load.value.store());
        return inBatches(wide, Transaction::send).thenCompose(done -> inBatches(due, Transaction::send));
    }

    private static CompletableFuture<?> send(Change change) {
        return CompletableFuture.completedFuture(change)
                .thenCompose(Change::send)
                .whenComplete((delivery, failure) -> {
                    if (failure != null) {
                        LOG.log(System.Logger.Level.WARNING, "A cache change failed after its transaction", failure);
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
