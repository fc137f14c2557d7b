package io.seawall.internal.read;

import io.seawall.internal.local.CacheKey;
import io.seawall.internal.read.Permits.Permit;
import io.seawall.internal.read.Request.Kind;
import io.seawall.internal.support.SerialExecutor;
import io.seawall.spi.Lease;
import io.seawall.spi.Scheduler;
import io.seawall.spi.Store;
import java.time.Duration;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Gets one key for all of its callers on this node: it reads the store, takes the lease, has one caller load, and
 * fills. It lives while it has callers or a load.
 *
 * <p>Every event (an arrival, a reply, a notice, a permit, a timer, a load's end) updates what the flight knows, and
 * then {@link #advance} picks the next step. Events run one at a time, never block, and run no user code.
 */
final class Flight {
    /** Notices wake a flight; this is for when one is lost. */
    private static final long POLL = Duration.ofMillis(100).toNanos();

    private static final long SHORTEST_POLL = Duration.ofMillis(1).toNanos();

    private final CacheState cache;
    private final CacheKey key;
    private final Scheduler scheduler;
    private final SerialExecutor events = new SerialExecutor();
    private final Waiters waiters = new Waiters();
    private final Exchange store;

    private @Nullable Candidate candidate;
    private @Nullable Load load;
    private Scheduler.@Nullable Timer timer;
    private boolean parked;
    private boolean retired;

    /** The caller whose loader would run next, with its permit or its place in the queue for one. */
    private record Candidate(Request<?> request, Permit permit) {}

    Flight(CacheState cache, CacheKey key) {
        this.cache = cache;
        this.key = key;
        this.scheduler = cache.environment().scheduler();
        this.store = new Exchange(cache, key, waiters, this::on, () -> load != null);
    }

    void join(Request<?> request) {
        events.execute(() -> {
            if (retired) {
                cache.join(key, request);
            } else {
                admit(request);
            }
        });
    }

    /** Has the flight look at the store again, as the entry has probably changed. */
    void wake() {
        on(store::wake);
    }

    void forgetGenerations() {
        events.execute(waiters::forgetGenerations);
    }

    /** Fails the waiting callers, and frees the lease for other nodes. */
    void abort(RuntimeException reason) {
        on(() -> {
            waiters.failAll(reason);
            if (load != null && load.kind == Load.Kind.LEASED) {
                store.release(load.token, Lease.Release.UNUSED);
            }
        });
    }

    private void on(Runnable event) {
        events.execute(() -> {
            event.run();
            advance();
        });
    }

    private void admit(Request<?> request) {
        if (request.kind == Kind.RELOAD && store.isBusy() && waiters.has(Kind.RELOAD)) {
            // One reader is enough to wait for a store that is slow to answer.
            request.answer(Answer.NOTHING);
            return;
        }
        if (waiters.lastTicket() == 0) {
            store.startFrom(request);
        }
        waiters.add(request);
        if (request.kind == Kind.PEEK) {
            store.outdate();
        } else if (request.inheritsPermit()) {
            if (isWaitingForPermit()) {
                dropCandidate();
            }
        } else if (request.kind == Kind.GET && parked && !store.hasUsableValue()) {
            // The crowd at a cold key: there is nothing to ask until the load ends.
            request.beginWaiting(newDeadline());
            request.setUndecided(false);
            return;
        }
        advance();
    }

    private void advance() {
        parked = false;
        if (store.isOffline()) {
            waiters.dismiss(Kind.PEEK);
        }
        if (store.isBusy()) {
            return;
        }
        if (waiters.isEmpty()) {
            rest();
        } else if (store.needsRead()) {
            store.read();
        } else if (load != null) {
            awaitOthersLoad();
        } else if (store.isOffline()) {
            loadWithoutLease(Load.Kind.OFFLINE);
        } else {
            contendForLease();
        }
    }

    private void contendForLease() {
        Lease lease = store.entry().lease();
        if (lease.state() == Lease.State.FREE) {
            acquire();
            return;
        }
        waiters.dismiss(Kind.RELOAD);
        if (waiters.isEmpty()) {
            rest();
        } else if (lease.state() == Lease.State.WAIVED
                || !(policy().waitsForOtherNodes() || waiters.has(Kind.REFRESH) || waiters.has(Kind.WARM))) {
            loadWithoutLease(Load.Kind.UNLEASED);
        } else if (lease.state() == Lease.State.HELD && !store.holderKnowsOfWait()) {
            // It will be refused, but it makes the holder send a notice.
            acquire();
        } else {
            awaitOthersLoad();
        }
    }

    private void acquire() {
        Candidate chosen = candidateWithPermit();
        if (chosen == null) {
            return;
        }
        OptionalLong snapshot = chosen.request.source.snapshotTime();
        if (isSnapshotTooOld(snapshot)) {
            startLoad(Load.Kind.PRIVATE, chosen, 0, 0);
            return;
        }
        long token = cache.environment().newId();
        boolean withClears = snapshot.isPresent() || !cache.settings().settle().isZero();
        store.acquire(token, withClears, covered -> {
            if (!chosen.equals(candidate) || !waiters.contains(chosen.request)) {
                store.release(token, Lease.Release.UNUSED);
            } else if (isSnapshotTooOld(snapshot)) {
                store.release(token, Lease.Release.UNUSED);
                startLoad(Load.Kind.PRIVATE, chosen, 0, 0);
            } else {
                // A snapshot is only known to be good as of the grant, so those who came since do not get its value.
                startLoad(Load.Kind.LEASED, chosen, token, snapshot.isPresent() ? covered : waiters.lastTicket());
            }
        });
    }

    private boolean isSnapshotTooOld(OptionalLong snapshot) {
        return snapshot.isPresent()
                && (store.entry().changedAt() >= snapshot.getAsLong()
                        || scheduler.nanoTime() - snapshot.getAsLong() >= Store.CHANGE_MEMORY.toNanos());
    }

    private void awaitOthersLoad() {
        waiters.dismiss(Kind.RELOAD);
        if (waiters.isOverdue() && (load == null || load.kind != Load.Kind.RESCUE)) {
            loadWithoutLease(Load.Kind.RESCUE);
        } else if (waiters.isEmpty()) {
            rest();
        } else {
            dropCandidate();
            park();
        }
    }

    private void loadWithoutLease(Load.Kind kind) {
        Candidate chosen = candidateWithPermit();
        if (chosen == null) {
            return;
        }
        if (chosen.request.source.snapshotTime().isPresent()) {
            startLoad(Load.Kind.PRIVATE, chosen, 0, 0);
        } else {
            startLoad(kind, chosen, cache.environment().newId(), waiters.lastTicket());
        }
    }

    /** Returns a caller that may load now, or parks the flight until there is one. */
    private @Nullable Candidate candidateWithPermit() {
        Candidate chosen = candidate;
        if (chosen == null || !waiters.contains(chosen.request)) {
            Request<?> request = waiters.chooseRunner();
            request.setUndecided(true);
            // The new place in the queue is taken first, so that a batch does not let go of its permit in between.
            chosen = new Candidate(request, request.source.permits().request(() -> on(() -> {})));
            dropCandidate();
            candidate = chosen;
        }
        if (chosen.permit.isGranted()) {
            return chosen;
        }
        waiters.dismiss(Kind.RELOAD);
        if (waiters.contains(chosen.request)) {
            park();
        } else {
            advance();
        }
        return null;
    }

    private void startLoad(Load.Kind kind, Candidate chosen, long token, long covered) {
        candidate = null;
        waiters.remove(chosen.request);
        Load started = new Load(cache, key.entry(), kind, chosen.request, token, covered);
        if (kind != Load.Kind.PRIVATE) {
            load = started;
        }
        Landing landing = new Landing(cache, key, store, waiters, started, store.entry());
        started.start(
                chosen.permit,
                () -> on(() -> forget(started)),
                outcome -> on(() -> {
                    forget(started);
                    landing.land(outcome);
                }));
        on(() -> {});
    }

    private void forget(Load ended) {
        if (load == ended) {
            load = null;
            store.startOver();
        }
    }

    private void park() {
        parked = true;
        waiters.beginWaiting(newDeadline(), candidate == null ? null : candidate.request);
        setTimer();
        if (store.missedNotice()) {
            wake();
        }
    }

    private void setTimer() {
        if (timer != null) {
            return;
        }
        long now = scheduler.nanoTime();
        long wakeAt = Math.min(now + Math.min(POLL, cache.settings().maxWait().toNanos()), waiters.earliestDeadline());
        if (store.entry().lease().until() > now) {
            wakeAt = Math.min(wakeAt, store.entry().lease().until());
        }
        timer = scheduler.schedule(() -> on(this::onTimer), Math.max(wakeAt - now, SHORTEST_POLL));
    }

    private void onTimer() {
        timer = null;
        waiters.expire(key.entry(), cache.settings(), scheduler.nanoTime(), isWaitingForPermit());
        // While a command is out, asking again would only keep the flight from acting on its reply.
        if (!store.isBusy()) {
            store.outdate();
        }
        if (!waiters.isEmpty()) {
            setTimer();
        }
    }

    /** Lets go of all that was held for callers, and ends the flight unless a load is running. */
    private void rest() {
        dropCandidate();
        if (timer != null) {
            timer.cancel();
            timer = null;
        }
        if (load == null && !retired) {
            retired = true;
            cache.retire(key, this);
        }
    }

    private void dropCandidate() {
        if (candidate != null) {
            candidate.permit.release();
            candidate = null;
        }
    }

    private boolean isWaitingForPermit() {
        return candidate != null && !candidate.permit.isGranted();
    }

    private long newDeadline() {
        return scheduler.nanoTime() + cache.settings().maxWait().toNanos();
    }

    private Policy policy() {
        return cache.policyOf(key.entry());
    }
}
