package io.seawall.internal.read;

import io.seawall.internal.local.CacheKey;
import io.seawall.internal.local.Content;
import io.seawall.internal.local.Stamp;
import io.seawall.internal.read.Permits.Permit;
import io.seawall.internal.read.Request.Hint;
import io.seawall.internal.read.Request.Kind;
import io.seawall.internal.support.SerialExecutor;
import io.seawall.spi.Entry;
import io.seawall.spi.Lease;
import io.seawall.spi.Lifetime;
import io.seawall.spi.Scheduler;
import io.seawall.spi.Store;
import io.seawall.spi.StoredValue;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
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

    // What the store last said.
    private Entry entry = Entry.ABSENT;
    private long contentId;
    private @Nullable Content content;
    private boolean hasUsableValue;
    private boolean outdated = true;
    private boolean wokenDuringCommand;
    private boolean offline;

    // What is under way.
    private int commandsOut;
    private long coveredByCommands;
    private long awaitedToken;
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
        on(() -> {
            // A reply on its way is acted on first, or a key that changes within every round trip would never load.
            wokenDuringCommand = commandsOut > 0;
            outdated |= !offline && !wokenDuringCommand;
        });
    }

    /** Fails the waiting callers, and frees the lease for other nodes. */
    void abort(RuntimeException reason) {
        on(() -> {
            waiters.failAll(reason);
            if (load != null && load.kind == Load.Kind.LEASED) {
                release(load.token, Lease.Release.UNUSED);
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
        if (waiters.lastTicket() == 0) {
            outdated = request.hint == Hint.NONE;
            offline = request.hint == Hint.STORE_FAILED;
            if (request.held != null) {
                contentId = request.held.valueId();
                content = request.held.content();
            }
        }
        waiters.add(request);
        if (request.kind == Kind.PEEK) {
            outdated = !offline;
        } else if (request.inheritsPermit()) {
            if (isWaitingForPermit()) {
                dropCandidate();
            }
        } else if (request.kind == Kind.GET && parked && !hasUsableValue) {
            // The crowd at a cold key: there is nothing to ask until the load ends.
            request.beginWaiting(newDeadline());
            request.setUndecided(false);
            return;
        }
        advance();
    }

    private void advance() {
        parked = false;
        if (offline) {
            waiters.dismiss(Kind.PEEK);
        }
        if (commandsOut > 0) {
            return;
        }
        if (waiters.isEmpty()) {
            rest();
        } else if (outdated || (hasUsableValue && waiters.hasArrivalsAfter(coveredByCommands))) {
            ask(() -> cache.home().read(key.entry()), (reply, covered) -> {});
        } else if (load != null) {
            awaitOthersLoad();
        } else if (offline) {
            loadWithoutLease(Load.Kind.OFFLINE);
        } else {
            contendForLease();
        }
    }

    private void contendForLease() {
        Lease lease = entry.lease();
        if (lease.state() == Lease.State.FREE) {
            acquire();
            return;
        }
        waiters.dismiss(Kind.RELOAD);
        if (waiters.isEmpty()) {
            rest();
        } else if (lease.state() == Lease.State.WAIVED
                || !(policy().waitsForOtherNodes() || waiters.has(Kind.REFRESH))) {
            loadWithoutLease(Load.Kind.UNLEASED);
        } else if (lease.state() == Lease.State.HELD && lease.token() != awaitedToken) {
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
        long seenId = contentId;
        boolean withClears = snapshot.isPresent() || !cache.settings().settle().isZero();
        ask(() -> cache.home().acquire(key.entry(), token, seenId, withClears), (reply, covered) -> {
            if (reply == null) {
                // It may have been granted all the same. Nobody waits for this.
                cache.home().release(key.entry(), token, Lease.Release.UNUSED);
            } else if (!reply.lease().isHeldBy(token)) {
                StoredValue value = reply.value();
                awaitedToken =
                        value == null || value.id() == seenId ? reply.lease().token() : 0;
            } else if (!chosen.equals(candidate) || !waiters.contains(chosen.request) || isSnapshotTooOld(snapshot)) {
                release(token, Lease.Release.UNUSED);
                if (chosen.equals(candidate) && waiters.contains(chosen.request)) {
                    startLoad(Load.Kind.PRIVATE, chosen, 0, 0);
                }
            } else {
                // Not those who came since: a snapshot is only known to be good as of this command.
                startLoad(Load.Kind.LEASED, chosen, token, snapshot.isPresent() ? covered : waiters.lastTicket());
            }
        });
    }

    private boolean isSnapshotTooOld(OptionalLong snapshot) {
        return snapshot.isPresent()
                && (entry.changedAt() >= snapshot.getAsLong()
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
        Entry grant = entry;
        started.start(
                chosen.permit,
                () -> on(() -> forget(started)),
                outcome -> on(() -> {
                    forget(started);
                    finish(started, grant, outcome);
                }));
        on(() -> {});
    }

    private void forget(Load ended) {
        if (load == ended) {
            load = null;
            offline = false;
            outdated = true;
        }
    }

    /** Sends the store its part before any caller is answered, so that their next commands come after it. */
    private void finish(Load ended, Entry grant, Outcome outcome) {
        boolean leased = ended.kind == Load.Kind.LEASED;
        if (outcome instanceof Outcome.Loaded loaded) {
            Encoded result = loaded.encoded();
            long covered = ended.covered;
            if (leased) {
                store(ended, grant, result);
            } else if (ended.kind == Load.Kind.OFFLINE && result != null && cache.keepOffline(key, ended, result)) {
                covered = waiters.lastTicket();
            }
            ended.runner.answer(new Answer.Loaded(loaded.instance()));
            if (result != null) {
                waiters.offerResult(covered, result.content());
            }
        } else if (outcome instanceof Outcome.Failed failed) {
            if (leased) {
                release(ended.token, Lease.Release.FAILED);
            }
            ended.runner.answer(new Answer.Failed(failed.failure()));
            if (ended.kind != Load.Kind.PRIVATE) {
                waiters.offerFailure(failed.failure());
            }
        } else if (outcome instanceof Outcome.Abandoned abandoned) {
            if (leased) {
                // Every read would try the reload again, so that backs off as a failure does.
                release(ended.token, ended.runner.kind == Kind.RELOAD ? Lease.Release.FAILED : Lease.Release.UNUSED);
            }
            ended.runner.answer(new Answer.Failed(abandoned.failure()));
        }
    }

    private void store(Load ended, Entry grant, @Nullable Encoded result) {
        if (ended.runner.kind != Kind.GET) {
            // Its caller is about to see the new value, and must not then find the old one in a copy.
            cache.copies().changed(key.entry());
        }
        if (result == null || !result.isStorable()) {
            release(ended.token, Lease.Release.DECLINED);
            return;
        }
        Lifetime lifetime = ended.lifetimeOf(result, policy(), grant);
        if (lifetime == null) {
            release(ended.token, Lease.Release.UNUSED);
            return;
        }
        contentId = ended.token;
        content = result.content();
        ask(
                () -> cache.home()
                        .fill(key.entry(), ended.token, result.content().payload(), lifetime),
                (reply, covered) -> {
                    StoredValue current = reply == null ? null : reply.currentValue();
                    if (reply == null) {
                        cache.home().release(key.entry(), ended.token, Lease.Release.UNUSED);
                    } else if (current == null || current.id() != ended.token) {
                        cache.counters().refusedFills.increment();
                    }
                });
    }

    private void release(long token, Lease.Release reason) {
        commandsOut++;
        cache.home()
                .release(key.entry(), token, reason)
                .whenComplete((none, failure) -> on(() -> {
                    commandsOut--;
                    outdated = true;
                }));
    }

    /** Sends a command whose reply shows the entry. {@code then} gets it, or null on failure, and what it covers. */
    private void ask(Supplier<CompletableFuture<Entry>> command, BiConsumer<@Nullable Entry, Long> then) {
        long covered = waiters.lastTicket();
        Stamp asked = cache.copies().stamp(key.entry());
        coveredByCommands = covered;
        outdated = false;
        wokenDuringCommand = false;
        commandsOut++;
        command.get()
                .whenComplete((reply, failure) -> on(() -> {
                    commandsOut--;
                    offline = failure != null;
                    if (offline) {
                        outdated = false;
                        hasUsableValue = false;
                    } else {
                        learn(reply, covered, asked);
                    }
                    then.accept(reply, covered);
                }));
    }

    private void learn(Entry reply, long covered, Stamp asked) {
        entry = reply;
        StoredValue value = reply.value();
        Answer.Stored usable = null;
        if (value != null) {
            if (value.id() != contentId && value.payload() != null) {
                contentId = value.id();
                content = new Content(value.payload());
            }
            if (value.id() != contentId || content == null) {
                // The reply left out a payload that this flight has not seen.
                outdated = true;
                return;
            }
            usable = cache.consider(key, reply, content, asked, load == null);
        }
        hasUsableValue = usable != null && reply.currentValue() != null;
        waiters.offerReply(covered, reply, usable);
    }

    private void park() {
        parked = true;
        waiters.beginWaiting(newDeadline(), candidate == null ? null : candidate.request);
        setTimer();
        if (wokenDuringCommand) {
            wake();
        }
    }

    private void setTimer() {
        if (timer != null) {
            return;
        }
        long now = scheduler.nanoTime();
        long wakeAt = Math.min(now + Math.min(POLL, cache.settings().maxWait().toNanos()), waiters.earliestDeadline());
        if (entry.lease().until() > now) {
            wakeAt = Math.min(wakeAt, entry.lease().until());
        }
        timer = scheduler.schedule(() -> on(this::onTimer), Math.max(wakeAt - now, SHORTEST_POLL));
    }

    private void onTimer() {
        timer = null;
        waiters.expire(key.entry(), cache.settings(), scheduler.nanoTime(), isWaitingForPermit());
        // While a command is out, asking again would only keep the flight from acting on its reply.
        outdated |= !offline && commandsOut == 0;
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
