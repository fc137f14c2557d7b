package io.seawall.internal.flight;

import io.seawall.internal.copy.LocalCopies;
import io.seawall.internal.journal.JournaledStore;
import io.seawall.internal.key.CacheKey;
import io.seawall.internal.loader.Permits.Permit;
import io.seawall.internal.policy.Policies;
import io.seawall.internal.stats.CacheCounters;
import io.seawall.internal.support.Environment;
import io.seawall.internal.support.Lifecycle;
import io.seawall.internal.support.SerialExecutor;
import io.seawall.internal.value.Outcome;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Lease;
import io.seawall.spi.Scheduler;
import io.seawall.spi.StoreClient;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gets one key for all of its callers on this node (the "single flight" pattern, extended to a fleet by a lease).
 *
 * <p>A plain miss goes: read the entry, get a load permit, acquire the lease, run one caller's loader, fill the entry.
 * Three helpers each keep one part of that: {@link Waiters} the callers, {@link StoreExchange} the commands and their
 * replies, and {@link LoadRunner} the loads.
 *
 * <p>The flight is driven by events: a caller arrives, a reply or a Pub/Sub message comes, a permit is granted, a timer
 * fires, a load ends. Events run one at a time, never block, and run no user code. Each updates what the helpers know.
 * Then {@link #nextStep} does the next thing, and returns the {@link State} that says what the flight now waits for.
 *
 * <pre>
 *                 no permit free
 *              .-----------------> QUEUED
 *              |  .------------------'  permit granted
 *              |  v
 *  NEW ----> ASKING ---------------> LOADING ----> ASKING ----> RETIRED
 *             |  ^    lease granted          fill          no caller and no load left
 *             |  '----------------.
 *             '-----------------> WAITING
 *        another load is running     (until a message, a poll or that load's end)
 * </pre>
 *
 * The diagram has the usual moves. A hit goes from ASKING straight to RETIRED, and a caller who arrives in LOADING makes
 * the flight WAITING. A load with no lease, as when the store is down, enters LOADING from any state.
 */
final class Flight {
    /** Pub/Sub messages wake a flight; it polls in case one is lost. */
    private static final long POLL = Duration.ofMillis(100).toNanos();

    private static final long SHORTEST_POLL = Duration.ofMillis(1).toNanos();

    /** What the flight waits for. */
    private enum State {
        /** Its first caller. */
        NEW,
        /** The reply to a command. */
        ASKING,
        /** A load permit. */
        QUEUED,
        /** A load, here or on another node, that callers are waiting for. */
        WAITING,
        /** Its own load, which no other caller is waiting for yet. */
        LOADING,
        /** Nothing. The next caller starts a new flight. */
        RETIRED
    }

    /** The caller whose loader would run next, with its permit or its place in the queue for one. */
    private record Candidate(Waiter waiter, Permit permit) {}

    private final EntryKey key;
    private final Policies policies;
    private final Environment environment;
    private final Consumer<Flight> onRetired;
    private final SerialExecutor events = new SerialExecutor();
    private final Waiters waiters = new Waiters();
    private final StoreExchange exchange;
    private final LoadRunner loads;

    private State state = State.NEW;
    private @Nullable Candidate candidate;
    private Scheduler.@Nullable Timer timer;

    Flight(
            CacheKey key,
            JournaledStore store,
            LocalCopies copies,
            Policies policies,
            CacheCounters counters,
            Environment environment,
            Consumer<Flight> onRetired) {
        this.key = key.entry();
        this.policies = policies;
        this.environment = environment;
        this.onRetired = onRetired;
        this.exchange =
                new StoreExchange(key, store, copies, counters, environment, waiters, this::on, this::isLoading);
        this.loads = new LoadRunner(key, exchange, waiters, copies, policies, environment.scheduler(), this::on);
    }

    /** Adds a caller, or runs {@code tooLate} if this flight has retired. */
    void join(Waiter waiter, Runnable tooLate) {
        events.execute(() -> {
            if (state == State.RETIRED) {
                tooLate.run();
            } else {
                admit(waiter);
            }
        });
    }

    void wake() {
        on(exchange::entryChanged);
    }

    void forgetGenerations() {
        events.execute(waiters::forgetGenerations);
    }

    /** Fails the waiting callers, and frees the lease for other nodes. */
    void abort() {
        on(() -> {
            waiters.failAll(Lifecycle.closedException());
            loads.releaseLease();
        });
    }

    private void on(Runnable event) {
        events.execute(() -> {
            event.run();
            advance();
        });
    }

    private void advance() {
        if (state != State.RETIRED) {
            state = nextStep();
        }
    }

    private void admit(Waiter waiter) {
        if (waiter.goal == Goal.RELOAD && state == State.ASKING && waiters.has(Goal.RELOAD)) {
            // One reader is enough to wait for a store that is slow to answer.
            waiter.answer(Outcome.NONE);
            return;
        }
        if (state == State.NEW) {
            exchange.startFrom(waiter);
        }
        waiters.add(waiter);
        if (waiter.goal == Goal.PEEK) {
            exchange.readAgain();
        } else if (waiter.inheritsPermit()) {
            if (isWaitingForPermit()) {
                dropCandidate();
            }
        } else if (waiter.goal == Goal.GET
                && (state == State.QUEUED || state == State.WAITING)
                && !exchange.hasUsableValue()) {
            // Many callers on a cold key: there is nothing to ask until the load ends.
            waiter.beginWaiting(newDeadline());
            waiter.setUndecided(false);
            return;
        }
        advance();
    }

    private State nextStep() {
        if (exchange.hasFailed()) {
            waiters.dismiss(Goal.PEEK);
        }
        if (exchange.isBusy()) {
            return State.ASKING;
        }
        if (waiters.isEmpty()) {
            return finish();
        }
        if (exchange.needsRead()) {
            exchange.read();
            return State.ASKING;
        }
        if (isLoading()) {
            return awaitLoad();
        }
        return exchange.hasFailed() ? loadWithoutLease(LoadRunner.Mode.OFFLINE) : contendForLease();
    }

    private State contendForLease() {
        Lease.State lease = exchange.entry().lease().state();
        if (lease == Lease.State.FREE) {
            return withPermit(this::acquireLease);
        }
        waiters.dismiss(Goal.RELOAD);
        if (waiters.isEmpty()) {
            return finish();
        }
        boolean waits = policies.of(key).waitsForOtherNodes() || waiters.has(Goal.REFRESH) || waiters.has(Goal.PREHEAT);
        if (lease == Lease.State.WAIVED || !waits) {
            return loadWithoutLease(LoadRunner.Mode.UNLEASED);
        }
        if (lease == Lease.State.HELD && !exchange.holderKnowsOfWait()) {
            // The store refuses this request, but notes it, so that the holder sends a message when it is done.
            return withPermit(this::acquireLease);
        }
        return awaitLoad();
    }

    /** Takes a step that needs a caller who may load now, or queues until there is one. */
    private State withPermit(Function<Candidate, State> step) {
        Candidate chosen = candidate;
        if (chosen == null || !waiters.contains(chosen.waiter)) {
            Waiter waiter = waiters.chooseRunner();
            waiter.setUndecided(true);
            // The new place in the queue is taken first, so that a batch does not let go of its permit in between.
            chosen = new Candidate(waiter, waiter.loader.permits().request(() -> on(() -> {})));
            dropCandidate();
            candidate = chosen;
        }
        if (chosen.permit.isGranted()) {
            return step.apply(chosen);
        }
        waiters.dismiss(Goal.RELOAD);
        return waiters.contains(chosen.waiter) ? park(State.QUEUED) : nextStep();
    }

    private State acquireLease(Candidate chosen) {
        OptionalLong snapshot = chosen.waiter.loader.snapshotTime();
        if (isSnapshotTooOld(snapshot)) {
            return startLoad(LoadRunner.Mode.PRIVATE, chosen, 0, 0);
        }
        long token = environment.newId();
        boolean withClears =
                snapshot.isPresent() || !policies.settings().settle().isZero();
        exchange.acquire(token, withClears, covered -> {
            if (!chosen.equals(candidate) || !waiters.contains(chosen.waiter)) {
                exchange.release(token, Lease.Release.UNUSED);
            } else if (isSnapshotTooOld(snapshot)) {
                exchange.release(token, Lease.Release.UNUSED);
                startLoad(LoadRunner.Mode.PRIVATE, chosen, 0, 0);
            } else {
                // A snapshot is only known to be good as of the grant, so callers who arrived later do not get its
                // value.
                startLoad(LoadRunner.Mode.LEASED, chosen, token, snapshot.isPresent() ? covered : waiters.lastTicket());
            }
        });
        return State.ASKING;
    }

    private boolean isSnapshotTooOld(OptionalLong snapshot) {
        return snapshot.isPresent()
                && (exchange.entry().changedAt() >= snapshot.getAsLong()
                        || environment.now() - snapshot.getAsLong() >= StoreClient.CHANGE_MEMORY.toNanos());
    }

    private State loadWithoutLease(LoadRunner.Mode mode) {
        return withPermit(chosen -> chosen.waiter.loader.snapshotTime().isPresent()
                ? startLoad(LoadRunner.Mode.PRIVATE, chosen, 0, 0)
                : startLoad(mode, chosen, environment.newId(), waiters.lastTicket()));
    }

    private State startLoad(LoadRunner.Mode mode, Candidate chosen, long token, long covered) {
        candidate = null;
        waiters.remove(chosen.waiter);
        loads.start(mode, chosen.waiter, chosen.permit, token, covered);
        // The other callers still need a next step.
        on(() -> {});
        return State.LOADING;
    }

    private State awaitLoad() {
        waiters.dismiss(Goal.RELOAD);
        if (waiters.isOverdue() && !loads.isRescuing()) {
            return loadWithoutLease(LoadRunner.Mode.RESCUE);
        }
        if (waiters.isEmpty()) {
            return finish();
        }
        dropCandidate();
        return park(State.WAITING);
    }

    private State park(State reason) {
        waiters.beginWaiting(newDeadline(), candidate == null ? null : candidate.waiter);
        setTimer();
        if (exchange.wasOvertaken()) {
            wake();
        }
        return reason;
    }

    private void setTimer() {
        if (timer != null) {
            return;
        }
        long now = environment.now();
        long wakeAt =
                Math.min(now + Math.min(POLL, policies.settings().maxWait().toNanos()), waiters.earliestDeadline());
        long leaseEnd = exchange.entry().lease().until();
        if (leaseEnd > now) {
            wakeAt = Math.min(wakeAt, leaseEnd);
        }
        timer = environment.scheduler().schedule(() -> on(this::onTimer), Math.max(wakeAt - now, SHORTEST_POLL));
    }

    private void onTimer() {
        timer = null;
        waiters.expire(key, policies.settings(), environment.now(), isWaitingForPermit());
        // While a command is in progress, asking again would only keep the flight from acting on its reply.
        if (state != State.ASKING) {
            exchange.readAgain();
        }
        if (!waiters.isEmpty()) {
            setTimer();
        }
    }

    /** Releases the permit and the timer, and retires unless a load is running. */
    private State finish() {
        dropCandidate();
        if (timer != null) {
            timer.cancel();
            timer = null;
        }
        if (isLoading()) {
            return State.LOADING;
        }
        onRetired.accept(this);
        return State.RETIRED;
    }

    private void dropCandidate() {
        if (candidate != null) {
            candidate.permit.release();
            candidate = null;
        }
    }

    private boolean isLoading() {
        return loads.isRunning();
    }

    private boolean isWaitingForPermit() {
        return candidate != null && !candidate.permit.isGranted();
    }

    private long newDeadline() {
        return environment.now() + policies.settings().maxWait().toNanos();
    }
}
