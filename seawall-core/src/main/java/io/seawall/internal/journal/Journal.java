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
 * The changes that this node owes the store: those that failed, and those that the store may have lost. It resends
 * them, always as invalidations, and lets nothing read a key before them.
 */
public final class Journal {
    /** Beyond this many keys, a cache's debts become one clear. */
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
    private volatile boolean owing;
    private final AtomicInteger losses = new AtomicInteger();

    /** Makes a journal that tells of each delivery, since copies and replicas made before it may be old. */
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
        this.resender = new Resender(scheduler, this::resendRound, this::roundsOwed);
    }

    /** Sends a command whose reply shows an entry. It fails rather than show one that misses a change of this node. */
    public <T> CompletableFuture<T> read(EntryKey key, Supplier<CompletableFuture<T>> command) {
        int lossesBefore = losses.get();
        return vouchFor(key, afterDebts(key, command), lossesBefore);
    }

    /** As {@link #read} of each key, together unless something is owed. */
    public List<CompletableFuture<Entry>> readAll(List<EntryKey> wanted) {
        int lossesBefore = losses.get();
        if (owing && wanted.stream().anyMatch(this::owes)) {
            return wanted.stream().map(key -> read(key, () -> store.read(key))).toList();
        }
        List<CompletableFuture<Entry>> replies = new ArrayList<>(store.readAll(wanted));
        for (int i = 0; i < replies.size(); i++) {
            replies.set(i, vouchFor(wanted.get(i), replies.get(i), lossesBefore));
        }
        return replies;
    }

    /** Sends a change to a key. If that fails it is journalled, and the future fails with {@link DeferredException}. */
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
                // A loss reported while the command was out found nothing of it in the history.
                if (failure != null || losses.get() != lossesBefore) {
                    owe(
                            key,
                            failure == null
                                    ? PendingInvalidation.inDoubt(settle)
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
                    oweClear(
                            cache,
                            failure == null
                                    ? PendingInvalidation.inDoubt(settle)
                                    : PendingInvalidation.failed(settle, 0));
                }
            }
            return finish(failure);
        });
    }

    /** Returns whether the store, or a replica made from it, may show this key as it was before a change. */
    public boolean owes(EntryKey key) {
        if (!owing) {
            return false;
        }
        synchronized (this) {
            return keys.containsKey(key) || clears.containsKey(key.cache());
        }
    }

    /** Owes again the recent changes that the store may have lost. */
    public void resendRecent(Predicate<EntryKey> affected) {
        synchronized (this) {
            history.replay(
                    scheduler.nanoTime(),
                    (key, settle) -> {
                        if (affected.test(key)) {
                            owe(key, PendingInvalidation.inDoubt(settle));
                        }
                    },
                    (cache, settle) -> oweClear(cache, PendingInvalidation.inDoubt(settle)));
            losses.incrementAndGet();
        }
        resender.start();
    }

    /** Returns whether a put that failed may yet arrive, and so overwrite a resend. */
    public synchronized boolean awaitsLatePut() {
        long now = scheduler.nanoTime();
        return Stream.concat(keys.values().stream(), clears.values().stream()).anyMatch(debt -> now < debt.notBefore);
    }

    public synchronized void sweep() {
        history.forgetOld(scheduler.nanoTime());
    }

    public synchronized Optional<Health.Problem> problem() {
        return owing
                ? Optional.of(new Health.Problem(
                        Health.Kind.CHANGES_DEFERRED, describeDebts() + " have yet to reach the store" + lastFailure))
                : Optional.empty();
    }

    /** Delivers what it can, and logs what is then lost. */
    public void close() {
        resender.flush();
        synchronized (this) {
            if (owing) {
                System.getLogger("io.seawall")
                        .log(
                                System.Logger.Level.ERROR,
                                describeDebts() + " never reached the store" + lastFailure
                                        + ". Other nodes may serve the old values until those expire");
            }
        }
    }

    private <T> CompletableFuture<T> afterDebts(EntryKey key, Supplier<CompletableFuture<T>> command) {
        if (!owes(key)) {
            return command.get();
        }
        synchronized (this) {
            if (clears.containsKey(key.cache())) {
                return CompletableFuture.failedFuture(new SeawallException("A clear has yet to reach the store"));
            }
        }
        return deliver(key).thenCompose(delivered -> afterDebts(key, command));
    }

    private <T> CompletableFuture<T> vouchFor(EntryKey key, CompletableFuture<T> reply, int lossesBefore) {
        return reply.thenApply(result -> {
            if (losses.get() != lossesBefore && changedLately(key)) {
                throw new SeawallException("The store may have lost a change to the key while it was being read");
            }
            return result;
        });
    }

    private synchronized boolean changedLately(EntryKey key) {
        return history.concerns(key) || owes(key);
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

    private void owe(EntryKey key, PendingInvalidation debt) {
        owing = true;
        if (keys.size() >= MAX_KEYS && !keys.containsKey(key)) {
            oweClear(key.cache(), debt);
        } else {
            keys.merge(key, debt, PendingInvalidation::plus);
        }
    }

    /** The clear takes over the debts of the cache's keys. */
    private void oweClear(String cache, PendingInvalidation debt) {
        owing = true;
        if (!clears.containsKey(cache)) {
            keys.entrySet().stream()
                    .filter(owed -> owed.getKey().cache().equals(cache))
                    .forEach(owed -> clears.merge(cache, owed.getValue(), PendingInvalidation::plus));
            keys.keySet().removeIf(key -> key.cache().equals(cache));
        }
        clears.merge(cache, debt, PendingInvalidation::plus);
    }

    private int roundsOwed() {
        if (!owing) {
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
                clears, cache, debt -> ClearMarker.send(store, cache, debt.settle), () -> onCleared.accept(cache));
    }

    private CompletableFuture<Void> deliver(EntryKey key) {
        return deliver(keys, key, debt -> store.invalidate(key, debt.settle), () -> onInvalidated.accept(key));
    }

    private <K> CompletableFuture<Void> deliver(
            Map<K, PendingInvalidation> debts,
            K name,
            Function<PendingInvalidation, CompletableFuture<Void>> send,
            Runnable announce) {
        PendingInvalidation debt;
        int lossesBefore = losses.get();
        CompletableFuture<Void> delivery = new CompletableFuture<>();
        synchronized (this) {
            debt = debts.get(name);
            if (debt == null) {
                return CompletableFuture.completedFuture(null);
            }
            if (debt.delivery != null) {
                return debt.delivery;
            }
            if (scheduler.nanoTime() < debt.notBefore && !resender.isFlushing()) {
                return CompletableFuture.failedFuture(new SeawallException("A put that failed may yet arrive"));
            }
            debt.delivery = delivery;
        }
        send.apply(debt).whenComplete((none, failure) -> {
            if (failure == null) {
                announce.run();
            }
            settle(debts, name, debt, failure, lossesBefore);
            if (failure == null) {
                delivery.complete(null);
            } else {
                delivery.completeExceptionally(failure);
            }
        });
        return delivery;
    }

    private synchronized <K> void settle(
            Map<K, PendingInvalidation> debts,
            K name,
            PendingInvalidation debt,
            @Nullable Throwable failure,
            int lossesBefore) {
        debt.delivery = null;
        boolean stillOwed = debts.remove(name, debt) && (failure != null || losses.get() != lossesBefore);
        if (stillOwed) {
            // To the back, so that one dead shard does not hold up the others.
            debts.put(name, debt);
        } else if (name instanceof EntryKey key) {
            history.changed(key, debt.settle, scheduler.nanoTime());
        } else if (debt.neverArrived) {
            // A clear that was only in doubt keeps its date, or a long resharding would repeat it without end.
            history.cleared(name.toString(), debt.settle, scheduler.nanoTime());
        }
        lastFailure =
                failure == null ? lastFailure : ": " + Futures.unwrap(failure).getMessage();
        owing = !keys.isEmpty() || !clears.isEmpty();
    }

    private String describeDebts() {
        return keys.size() + " changed keys and " + clears.size() + " cleared caches";
    }
}
