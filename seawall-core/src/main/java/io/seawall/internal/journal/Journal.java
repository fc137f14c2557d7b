package io.seawall.internal.journal;

import io.seawall.Health;
import io.seawall.SeawallException;
import io.seawall.internal.support.Futures;
import io.seawall.internal.support.ThrottledLog;
import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Scheduler;
import io.seawall.spi.StoreClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * This node's pending invalidations: the changes that failed, and those that the store may have lost. It resends them,
 * always as invalidations, and lets nothing read a key until its invalidation has arrived.
 */
public final class Journal {
    /** Beyond this many keys, a cache's pending invalidations become one clear. */
    private static final int MAX_KEYS = 100_000;

    private static final int KEYS_PER_ROUND = 256;

    private final StoreClient store;
    private final Scheduler scheduler;
    private final Supplier<Duration> timeout;
    private final Consumer<EntryKey> onInvalidated;
    private final Consumer<String> onCleared;
    private final ThrottledLog log;

    private final RecentChanges history = new RecentChanges();
    private final Map<EntryKey, PendingInvalidation> keys = new LinkedHashMap<>();
    private final Map<String, PendingInvalidation> clears = new LinkedHashMap<>();
    private String lastFailure = "";
    private final Resender resender;
    private volatile boolean hasPending;
    private final AtomicInteger losses = new AtomicInteger();

    /**
     * Makes a journal that reports each delivery to the two callbacks, since copies and replicas made before it may be
     * old.
     */
    public Journal(
            StoreClient store,
            Scheduler scheduler,
            Supplier<Duration> timeout,
            Consumer<EntryKey> onInvalidated,
            Consumer<String> onCleared) {
        this.store = store;
        this.scheduler = scheduler;
        this.timeout = timeout;
        this.onInvalidated = onInvalidated;
        this.onCleared = onCleared;
        this.log = new ThrottledLog(scheduler::nanoTime);
        this.resender = new Resender(scheduler, this::resendRound, this::roundsPending);
    }

    /** Sends a command that returns an entry. It fails if the entry might lack a change made on this node. */
    public <T> CompletableFuture<T> read(EntryKey key, Supplier<CompletableFuture<T>> command) {
        int lossesBefore = losses.get();
        return failIfChangeLost(key, afterPending(key, command), lossesBefore);
    }

    /** As {@link #read} of each key, in one batch unless one of them is pending. */
    public List<CompletableFuture<Entry>> readAll(List<EntryKey> wanted) {
        int lossesBefore = losses.get();
        if (hasPending && wanted.stream().anyMatch(this::isPending)) {
            return wanted.stream().map(key -> read(key, () -> store.read(key))).toList();
        }
        List<CompletableFuture<Entry>> replies = new ArrayList<>(store.readAll(wanted));
        for (int i = 0; i < replies.size(); i++) {
            replies.set(i, failIfChangeLost(wanted.get(i), replies.get(i), lossesBefore));
        }
        return replies;
    }

    /**
     * Sends a change to a key. If that fails it becomes pending, and the future fails with {@link DeferredException}.
     */
    public CompletableFuture<Void> change(EntryKey key, long settle, Supplier<CompletableFuture<Void>> command) {
        return change(key, settle, 0, command);
    }

    /** As {@link #change}. A put that failed is not resent before its deadline, as it could overwrite the resend. */
    public CompletableFuture<Void> put(EntryKey key, long settle, Supplier<CompletableFuture<Void>> command) {
        return change(key, settle, timeout.get().toNanos(), command);
    }

    private CompletableFuture<Void> change(
            EntryKey key, long settle, long mayArriveFor, Supplier<CompletableFuture<Void>> command) {
        int lossesBefore = losses.get();
        CompletableFuture<Void> reply = command.get();
        long deadline = scheduler.nanoTime() + mayArriveFor;
        return reply.handle((none, failure) -> {
            synchronized (this) {
                history.changed(key, settle, scheduler.nanoTime());
                // A loss reported while the command was in progress missed it, as it was not in the history yet.
                if (failure != null || losses.get() != lossesBefore) {
                    addPending(
                            key,
                            failure == null
                                    ? PendingInvalidation.possiblyLost(settle)
                                    : PendingInvalidation.failed(settle, deadline));
                }
            }
            return finish(failure);
        });
    }

    /** As {@link #change}, for a whole cache. */
    public CompletableFuture<Void> clear(String cache, long settle) {
        int lossesBefore = losses.get();
        return ClearMarker.send(store, cache, settle).handle((none, failure) -> {
            synchronized (this) {
                history.cleared(cache, settle, scheduler.nanoTime());
                if (failure != null || losses.get() != lossesBefore) {
                    addPendingClear(
                            cache,
                            failure == null
                                    ? PendingInvalidation.possiblyLost(settle)
                                    : PendingInvalidation.failed(settle, 0));
                }
            }
            return finish(failure);
        });
    }

    /** Returns whether the store, or a replica made from it, may show this key as it was before a change. */
    public boolean isPending(EntryKey key) {
        if (!hasPending) {
            return false;
        }
        synchronized (this) {
            return keys.containsKey(key) || clears.containsKey(key.cache());
        }
    }

    /** Resends the recent changes that the store may have lost. */
    public void resendRecent(Predicate<EntryKey> affected) {
        synchronized (this) {
            history.replay(
                    scheduler.nanoTime(),
                    (key, settle) -> {
                        if (affected.test(key)) {
                            addPending(key, PendingInvalidation.possiblyLost(settle));
                        }
                    },
                    (cache, settle) -> addPendingClear(cache, PendingInvalidation.possiblyLost(settle)));
            losses.incrementAndGet();
        }
        resender.start();
    }

    /** Returns whether a put that failed may still arrive, and so overwrite a resend. */
    public synchronized boolean awaitsLatePut() {
        long now = scheduler.nanoTime();
        return Stream.concat(keys.values().stream(), clears.values().stream())
                .anyMatch(pending -> now < pending.notBefore);
    }

    public synchronized void sweep() {
        history.forgetOld(scheduler.nanoTime());
    }

    public synchronized Optional<Health.Problem> problem() {
        return hasPending
                ? Optional.of(new Health.Problem(
                        Health.Kind.CHANGES_DEFERRED,
                        describePending() + " have not reached the store yet" + lastFailure))
                : Optional.empty();
    }

    /** Delivers what it can, and logs what is then lost. */
    public void close() {
        resender.flush();
        synchronized (this) {
            if (hasPending) {
                System.getLogger("io.seawall")
                        .log(
                                System.Logger.Level.ERROR,
                                describePending() + " never reached the store" + lastFailure
                                        + ". Other nodes may serve the old values until those expire");
            }
        }
    }

    private <T> CompletableFuture<T> afterPending(EntryKey key, Supplier<CompletableFuture<T>> command) {
        if (!isPending(key)) {
            return command.get();
        }
        synchronized (this) {
            if (clears.containsKey(key.cache())) {
                return CompletableFuture.failedFuture(new SeawallException("A clear has not reached the store yet"));
            }
        }
        return deliver(key).thenCompose(delivered -> afterPending(key, command));
    }

    private <T> CompletableFuture<T> failIfChangeLost(EntryKey key, CompletableFuture<T> reply, int lossesBefore) {
        return reply.thenApply(result -> {
            if (losses.get() != lossesBefore && changedRecently(key)) {
                throw new SeawallException("The store may have lost a change to the key while it was being read");
            }
            return result;
        });
    }

    private synchronized boolean changedRecently(EntryKey key) {
        return history.concerns(key) || isPending(key);
    }

    private @Nullable Void finish(@Nullable Throwable failure) {
        resender.start();
        if (failure == null) {
            return null;
        }
        Throwable cause = Futures.unwrap(failure);
        log.warn(() -> "A change did not reach the store, and will be sent again: " + cause, null);
        throw new DeferredException(cause);
    }

    private void addPending(EntryKey key, PendingInvalidation pending) {
        hasPending = true;
        if (keys.size() >= MAX_KEYS && !keys.containsKey(key)) {
            addPendingClear(key.cache(), pending);
        } else {
            keys.merge(key, pending, PendingInvalidation::plus);
        }
    }

    /** The clear replaces the pending invalidations of the cache's keys. */
    private void addPendingClear(String cache, PendingInvalidation pending) {
        hasPending = true;
        if (!clears.containsKey(cache)) {
            keys.entrySet().stream()
                    .filter(each -> each.getKey().cache().equals(cache))
                    .forEach(each -> clears.merge(cache, each.getValue(), PendingInvalidation::plus));
            keys.keySet().removeIf(key -> key.cache().equals(cache));
        }
        clears.merge(cache, pending, PendingInvalidation::plus);
    }

    private int roundsPending() {
        if (!hasPending) {
            return 0;
        }
        synchronized (this) {
            return Math.max(clears.size(), (keys.size() + KEYS_PER_ROUND - 1) / KEYS_PER_ROUND);
        }
    }

    /** Sends one clear and the oldest keys, and says whether any was delivered. */
    private CompletableFuture<Boolean> resendRound() {
        List<EntryKey> someKeys;
        Optional<String> cache;
        synchronized (this) {
            someKeys = keys.keySet().stream().limit(KEYS_PER_ROUND).toList();
            cache = clears.keySet().stream().findFirst();
        }
        List<CompletableFuture<Void>> sent = new ArrayList<>();
        someKeys.forEach(key -> sent.add(deliver(key)));
        cache.ifPresent(name -> sent.add(deliverClear(name)));
        return Futures.allEnded(sent)
                .thenApply(ended -> sent.stream().anyMatch(delivery -> !delivery.isCompletedExceptionally()));
    }

    private CompletableFuture<Void> deliverClear(String cache) {
        return deliver(
                clears,
                cache,
                pending -> ClearMarker.send(store, cache, pending.settle),
                () -> onCleared.accept(cache));
    }

    private CompletableFuture<Void> deliver(EntryKey key) {
        return deliver(keys, key, pending -> store.invalidate(key, pending.settle), () -> onInvalidated.accept(key));
    }

    private <K> CompletableFuture<Void> deliver(
            Map<K, PendingInvalidation> table,
            K name,
            Function<PendingInvalidation, CompletableFuture<Void>> send,
            Runnable onDelivered) {
        PendingInvalidation pending;
        int lossesBefore = losses.get();
        CompletableFuture<Void> delivery = new CompletableFuture<>();
        synchronized (this) {
            pending = table.get(name);
            if (pending == null) {
                return CompletableFuture.completedFuture(null);
            }
            if (pending.delivery != null) {
                return pending.delivery;
            }
            if (scheduler.nanoTime() < pending.notBefore && !resender.isFlushing()) {
                return CompletableFuture.failedFuture(new SeawallException("A put that failed may still arrive"));
            }
            pending.delivery = delivery;
        }
        send.apply(pending).whenComplete((none, failure) -> {
            if (failure == null) {
                onDelivered.run();
            }
            finishDelivery(table, name, pending, failure, lossesBefore);
            if (failure == null) {
                delivery.complete(null);
            } else {
                delivery.completeExceptionally(failure);
            }
        });
        return delivery;
    }

    private synchronized <K> void finishDelivery(
            Map<K, PendingInvalidation> table,
            K name,
            PendingInvalidation pending,
            @Nullable Throwable failure,
            int lossesBefore) {
        pending.delivery = null;
        boolean stillPending = table.remove(name, pending) && (failure != null || losses.get() != lossesBefore);
        if (stillPending) {
            // Moves to the end of the queue, so that one dead shard does not block the others.
            table.put(name, pending);
        } else if (name instanceof EntryKey key) {
            history.changed(key, pending.settle, scheduler.nanoTime());
        } else if (pending.neverArrived) {
            // A clear that had arrived before keeps its old time. Otherwise a long resharding would repeat it forever.
            history.cleared(name.toString(), pending.settle, scheduler.nanoTime());
        }
        lastFailure =
                failure == null ? lastFailure : ": " + Futures.unwrap(failure).getMessage();
        hasPending = !keys.isEmpty() || !clears.isEmpty();
    }

    private String describePending() {
        return keys.size() + " changed keys and " + clears.size() + " cleared caches";
    }
}
