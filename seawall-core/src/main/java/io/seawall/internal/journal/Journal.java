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
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * This node's pending invalidations: the changes that failed, and those that the store may have lost. It resends them,
 * always as invalidations. {@link JournaledReads} lets nothing read a key until its invalidation has arrived.
 */
public final class Journal {
    private static final int CHANGES_PER_ROUND = 256;

    /** How long after an outage or a failover the other nodes may still be resending. */
    private static final long FLEET_CATCHES_UP = Duration.ofSeconds(5).toNanos();

    private final StoreClient store;
    private final Scheduler scheduler;
    private final Supplier<Duration> timeout;
    private final Consumer<ChangeTarget> onChanged;
    private final ThrottledLog log;
    private final Resender resender;
    private final BurstLimit bursts;
    private final TagDeliveries tagDeliveries = new TagDeliveries();

    private final RecentChanges history = new RecentChanges();
    private final BoundedChanges<PendingInvalidation> pending = new BoundedChanges<>(PendingInvalidation::plus);
    private String lastFailure = "";

    private volatile int losses;
    private volatile int doubtsBegun;
    private volatile boolean hasPending;
    private volatile boolean hasDoubts;
    private volatile long lastLoss = Entry.NEVER;
    private volatile long catchingUpUntil = Entry.NEVER;

    /**
     * Makes a journal that reports each change when its command ends, and again when a resend arrives, since copies
     * and replicas made before then may be old.
     */
    public Journal(
            StoreClient store, Scheduler scheduler, Supplier<Duration> timeout, Consumer<ChangeTarget> onChanged) {
        this.store = store;
        this.scheduler = scheduler;
        this.timeout = timeout;
        this.onChanged = onChanged;
        this.bursts = new BurstLimit(timeout);
        this.log = new ThrottledLog(scheduler::nanoTime);
        this.resender = new Resender(scheduler, this::resendRound, this::roundsPending);
    }

    /** Sends an invalidation. If that fails it becomes pending, and the future fails with {@link DeferredException}. */
    public CompletableFuture<Void> invalidate(ChangeTarget target, long settle) {
        return change(target, settle, 0, () -> target.invalidate(store, settle));
    }

    /** As {@link #invalidate}. A put that failed is not resent before its deadline, as it could overwrite the resend. */
    public CompletableFuture<Void> put(EntryKey key, long settle, Supplier<CompletableFuture<Void>> command) {
        return change(ChangeTarget.of(key), settle, timeout.get().toNanos(), command);
    }

    /** Returns whether the store, or a replica made from it, may lack a change to one of these targets. */
    public boolean mayLackChange(Supplier<List<ChangeTarget>> targets) {
        if (!hasPending && !hasDoubts) {
            return false;
        }
        synchronized (this) {
            List<ChangeTarget> all = targets.get();
            return isPending(all) || all.stream().anyMatch(history::isInDoubt);
        }
    }

    /** Returns whether the store is taken to have every node's changes from this time on. */
    public boolean isCompleteSince(long time) {
        return time > lastLoss && scheduler.nanoTime() >= catchingUpUntil;
    }

    /** Returns when the store last may have lost changes, or {@link Entry#NEVER}. */
    public long lastLoss() {
        return lastLoss;
    }

    /** Keeps these keys' recent changes from ageing until the result is run. */
    public synchronized Runnable doubt(Predicate<EntryKey> affected) {
        RecentChanges.Doubt doubt = history.beginDoubt(affected, scheduler.nanoTime());
        doubtsBegun = doubtsBegun + 1;
        hasDoubts = history.hasAnyInDoubt();
        return () -> endDoubt(doubt);
    }

    /** Resends the recent changes that the store may have lost. */
    public void resendRecent(Predicate<EntryKey> affected) {
        synchronized (this) {
            lastLoss = scheduler.nanoTime();
            catchingUpUntil = lastLoss + FLEET_CATCHES_UP;
            history.replay(
                    affected,
                    lastLoss,
                    (target, settle) -> addPending(target, PendingInvalidation.possiblyLost(settle)));
            losses = losses + 1;
        }
        resender.start();
    }

    /** Returns whether a change may still have to be sent. */
    public boolean isUnsettled() {
        return hasPending || hasDoubts;
    }

    /** Returns whether a put that failed may still arrive, and so overwrite a resend. */
    public synchronized boolean awaitsLatePut() {
        long now = scheduler.nanoTime();
        return pending.asMap().values().stream().anyMatch(change -> now < change.notBefore);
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

    private CompletableFuture<Void> change(
            ChangeTarget target, long settle, long mayArriveFor, Supplier<CompletableFuture<Void>> command) {
        Runnable endTurn = bursts.awaitTurn();
        int lossesBefore = losses;
        int doubtsBefore = doubtsBegun;
        CompletableFuture<Void> reply = command.get();
        long deadline = scheduler.nanoTime() + mayArriveFor;
        return reply.handle((none, failure) -> {
            endTurn.run();
            synchronized (this) {
                remember(target, settle, doubtsBefore);
                if (failure != null) {
                    addPending(target, PendingInvalidation.failed(settle, deadline));
                } else if (losses != lossesBefore) {
                    // The loss was reported before this change was in the history.
                    addPending(target, PendingInvalidation.possiblyLost(settle));
                }
            }
            // Not when the command is sent: a read in between may still get the old value.
            onChanged.accept(target);
            resender.start();
            if (failure == null) {
                return null;
            }
            Throwable cause = Futures.unwrap(failure);
            log.warn(() -> "A change did not reach the store, and will be sent again: " + cause, null);
            throw new DeferredException(cause);
        });
    }

    private void remember(ChangeTarget target, long settle, int doubtsBefore) {
        history.add(target, settle, scheduler.nanoTime());
        if (doubtsBegun != doubtsBefore) {
            history.addToDoubts(target, settle, scheduler.nanoTime());
            hasDoubts = history.hasAnyInDoubt();
        }
    }

    private synchronized void endDoubt(RecentChanges.Doubt doubt) {
        history.endDoubt(doubt);
        hasDoubts = history.hasAnyInDoubt();
        catchingUpUntil = scheduler.nanoTime() + FLEET_CATCHES_UP;
    }

    boolean hasPending() {
        return hasPending;
    }

    /** Returns how often the store may have lost changes. */
    int losses() {
        return losses;
    }

    /** Returns how many pending tags have been delivered. */
    long tagDeliveries() {
        return tagDeliveries.count();
    }

    synchronized boolean isPending(List<ChangeTarget> targets) {
        return targets.stream().anyMatch(pending.asMap()::containsKey);
    }

    /** Delivers the targets' pending changes, and then sends the command. */
    <T> CompletableFuture<T> afterPending(List<ChangeTarget> targets, Supplier<CompletableFuture<T>> command) {
        if (!hasPending || !isPending(targets)) {
            return command.get();
        }
        return CompletableFuture.allOf(targets.stream().map(this::deliver).toArray(CompletableFuture<?>[]::new))
                .thenCompose(delivered -> afterPending(targets, command));
    }

    /** Returns whether one of these tags was pending at any time since {@link #tagDeliveries} gave this number. */
    boolean wentAheadOf(List<ChangeTarget> targets, long deliveriesBefore) {
        // In this order, since a delivery is counted before it stops being pending.
        return (hasPending && isPending(targets))
                || (tagDeliveries.count() != deliveriesBefore && tagDeliveries.anySince(targets, deliveriesBefore));
    }

    synchronized boolean changedRecently(List<ChangeTarget> targets) {
        return isPending(targets) || targets.stream().anyMatch(history::contains);
    }

    private void addPending(ChangeTarget target, PendingInvalidation change) {
        hasPending = true;
        // A pending change to the whole cache covers this one.
        ChangeTarget all = ChangeTarget.allOf(target.cache());
        pending.add(pending.asMap().containsKey(all) ? all : target, change);
    }

    private int roundsPending() {
        if (!hasPending) {
            return 0;
        }
        synchronized (this) {
            return (pending.asMap().size() + CHANGES_PER_ROUND - 1) / CHANGES_PER_ROUND;
        }
    }

    /** Sends the oldest changes, and says whether any was delivered. */
    private CompletableFuture<Boolean> resendRound() {
        List<ChangeTarget> oldest;
        synchronized (this) {
            oldest = pending.asMap().keySet().stream().limit(CHANGES_PER_ROUND).toList();
        }
        List<CompletableFuture<Void>> sent = oldest.stream().map(this::deliver).toList();
        return Futures.allEnded(sent)
                .thenApply(ended -> sent.stream().anyMatch(delivery -> !delivery.isCompletedExceptionally()));
    }

    private CompletableFuture<Void> deliver(ChangeTarget target) {
        PendingInvalidation change;
        int lossesBefore = losses;
        int doubtsBefore = doubtsBegun;
        CompletableFuture<Void> delivery = new CompletableFuture<>();
        synchronized (this) {
            change = pending.asMap().get(target);
            if (change == null) {
                return CompletableFuture.completedFuture(null);
            }
            if (change.delivery != null) {
                return change.delivery;
            }
            if (scheduler.nanoTime() < change.notBefore && !resender.isFlushing()) {
                return CompletableFuture.failedFuture(new SeawallException("A put that failed may still arrive"));
            }
            change.delivery = delivery;
        }
        target.invalidate(store, change.settle).whenComplete((none, failure) -> {
            if (failure == null) {
                onChanged.accept(target);
            }
            finishDelivery(target, change, failure, lossesBefore, doubtsBefore);
            if (failure == null) {
                delivery.complete(null);
            } else {
                delivery.completeExceptionally(failure);
            }
        });
        return delivery;
    }

    private synchronized void finishDelivery(
            ChangeTarget target,
            PendingInvalidation change,
            @Nullable Throwable failure,
            int lossesBefore,
            int doubtsBefore) {
        change.delivery = null;
        if (failure != null) {
            lastFailure = ": " + Futures.unwrap(failure).getMessage();
        } else if (target.cache().isEmpty()) {
            tagDeliveries.add(target);
        }
        if (pending.asMap().remove(target, change) && (failure != null || losses != lossesBefore)) {
            // At the end of the queue, so that one dead shard does not block the others.
            pending.add(target, change);
        } else if (change.neverArrived) {
            // One that had arrived before keeps its old time. Otherwise repeated losses would repeat it forever.
            remember(target, change.settle, doubtsBefore);
        }
        hasPending = !pending.asMap().isEmpty();
    }

    private String describePending() {
        Set<ChangeTarget> all = pending.asMap().keySet();
        long keys = all.stream().filter(ChangeTarget.OfKey.class::isInstance).count();
        long tags = all.stream().filter(target -> target.cache().isEmpty()).count();
        return keys + " changed keys" + (tags == 0 ? "" : ", " + tags + " tags") + " and " + (all.size() - keys - tags)
                + " cleared caches";
    }
}
