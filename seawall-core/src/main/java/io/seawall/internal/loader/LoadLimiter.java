package io.seawall.internal.loader;

import io.seawall.CacheSettings;
import io.seawall.OverloadedException;
import io.seawall.admin.SafeText;
import io.seawall.internal.support.Lifecycle;
import io.seawall.spi.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Applies {@code max-loads} to one cache: a first-come, first-served semaphore that calls back instead of blocking.
 *
 * <p>A claim that cannot be granted by its deadline is refused as soon as that is clear.
 *
 * <p>A caller in the queue may hold what the running loads are waiting for. Under {@code auto}, callers that hold a
 * connection or another permit therefore never queue; their pool or their outer load limits them. Under a fixed limit
 * they do queue, but permits that cannot be using the database do not count against them; see {@link #mayOvertake}.
 */
public final class LoadLimiter {
    private static final long REVIEW_EVERY = Duration.ofMillis(100).toNanos();
    private static final long REVIEW_HOLDERS_EVERY = Duration.ofMillis(10).toNanos();

    /** The longest queue time that is worth a thread when hits need the threads. */
    private static final long LONGEST_WAIT_OF_SCARCE_THREAD =
            Duration.ofSeconds(2).toNanos();

    /** The first loads are slow, as classes load and connections open, so they alone predict nothing. */
    private static final int SAMPLES_TO_PREDICT = 64;

    /** A claim that was let in is refused early only if it will miss its deadline by this factor. */
    private static final double MARGIN_ONCE_QUEUED = 1.5;

    private final String cache;
    private final Supplier<CacheSettings> settings;
    private final RequestThreads threads;
    private final Scheduler scheduler;
    private final LoadTimes times = new LoadTimes();
    private final AdaptiveLimit adaptive = new AdaptiveLimit(times);
    private final Set<Claim> queue = new LinkedHashSet<>();
    private final Set<Claim> queuedHolders = new LinkedHashSet<>();
    private final Set<Claim> granted = new LinkedHashSet<>();

    /** Of the granted claims, those that count against the limit; and those whose loader is running. */
    private int counted;

    private int running;

    /** When a load last ended, or the first of those now granted was. */
    private long progressAt;

    private long probedAt;
    private long queuedSince;
    private long reviewAt = Long.MAX_VALUE;
    private Scheduler.@Nullable Timer timer;
    private boolean closed;

    public LoadLimiter(String cache, Supplier<CacheSettings> settings, RequestThreads threads, Scheduler scheduler) {
        this.cache = cache;
        this.settings = settings;
        this.threads = threads;
        this.scheduler = scheduler;
    }

    public LoadTimes times() {
        return times;
    }

    public synchronized int limit() {
        return isAuto() ? adaptive.get() : settings.get().maxLoads();
    }

    public synchronized int queued() {
        return queue.size();
    }

    /** Grants and refuses what time or new settings call for. */
    public void review() {
        List<Claim> decided = new ArrayList<>();
        synchronized (this) {
            long now = scheduler.nanoTime();
            grantQueued(decided, now);
            reviewAt = Long.MAX_VALUE;
            int ahead = 0;
            for (Claim claim : List.copyOf(queue)) {
                if (decide(claim, ahead, MARGIN_ONCE_QUEUED, now)) {
                    dequeue(claim);
                    decided.add(claim);
                } else {
                    ahead++;
                    planReview(claim, now);
                }
            }
        }
        announce(decided);
    }

    /** Refuses the claims in the queue, and later ones that would have to queue. */
    public void close() {
        synchronized (this) {
            closed = true;
        }
        review();
    }

    /** Returns the permits of a call that this thread is making. */
    Permits permitsOf(Holdings holdings) {
        boolean scarce = holdings.thread() && holdings.outer() == null && RequestThreads.isCurrentThreadScarce();
        return (deadline, onDecided) -> request(new Claim(holdings, scarce, deadline, onDecided));
    }

    private synchronized Permit request(Claim claim) {
        long now = claim.askedAt;
        claim.holdThread();
        if (queue.isEmpty()) {
            queuedSince = now;
        }
        if (queue.isEmpty() && counted < limit()) {
            grant(claim, now);
        } else if (!decide(claim, queue.size(), 1, now)) {
            queue.add(claim);
            if (claim.holdings.holdsResources()) {
                queuedHolders.add(claim);
            }
            planReview(claim, now);
        }
        return claim;
    }

    private void grantQueued(List<Claim> decided, long now) {
        for (Iterator<Claim> next = queue.iterator(); next.hasNext() && counted < limit(); ) {
            Claim claim = next.next();
            next.remove();
            queuedHolders.remove(claim);
            grant(claim, now);
            decided.add(claim);
        }
        for (Claim claim : List.copyOf(queuedHolders)) {
            if (mayOvertake(claim, now)) {
                dequeue(claim);
                grant(claim, now);
                decided.add(claim);
            }
        }
    }

    private void dequeue(Claim claim) {
        queue.remove(claim);
        queuedHolders.remove(claim);
    }

    /** Grants or refuses a claim that finds no permit free, or returns false if it should wait. */
    private boolean decide(Claim claim, int ahead, double margin, long now) {
        // Such a caller is left to the timeout of its own connection pool.
        boolean neverLate = isAuto() && claim.holdings.independent();
        if (closed) {
            claim.refuse(Lifecycle.closedException());
        } else if (mayOvertake(claim, now) || (neverLate && now >= claim.deadline)) {
            grant(claim, now);
        } else if (now >= claim.deadline) {
            claim.refuse(overloaded("none came within max-wait"));
        } else if (claim.scarce
                && expectedWait(ahead, now) > margin * LONGEST_WAIT_OF_SCARCE_THREAD
                && threads.areNeededForHits(now)) {
            claim.refuse(overloaded("the queue is long, and cache hits need the remaining threads"));
        } else if (!neverLate
                && canPredict(now)
                && expectedWait(ahead, now) > margin * (double) (claim.deadline - now)) {
            claim.refuse(overloaded("the queue is too long for one to come within max-wait"));
        } else {
            return false;
        }
        return true;
    }

    /** Returns whether the loads that have the permits may be waiting for this claim's caller. */
    private boolean mayOvertake(Claim claim, long now) {
        Holdings holdings = claim.holdings;
        long waited = now - claim.askedAt;
        if (isAuto() && holdings.holdsResources()) {
            return true;
        }
        // A load that waits for a cache lends its permit.
        if (holdings.outer() != null && hasRoomAmong(other -> !other.progress.isPaused())) {
            return true;
        }
        // A load that has no connection cannot get one from an exhausted pool.
        if (holdings.exhausts(
                pool -> hasRoomAmong(other -> other.holdings.pools().contains(pool)), waited >= times.shortWait())) {
            return true;
        }
        // A load that has no thread may be queued behind this caller's.
        if (holdings.thread()
                && waited >= Holdings.EXECUTOR_PATIENCE
                && running < limit()
                && hasRoomAmong(other -> other.holdings.thread() || other.progress.isStarted())) {
            return true;
        }
        // All loads hang, perhaps on this caller's row lock or on dead connections. One more finds out.
        if ((isAuto() || holdings.written()) && now - Math.max(progressAt, probedAt) >= stallAfter()) {
            probedAt = now;
            return true;
        }
        return false;
    }

    private boolean hasRoomAmong(Predicate<Claim> counts) {
        return granted.stream().filter(counts).count() < limit();
    }

    private boolean canPredict(long now) {
        if (isAuto() && adaptive.keepsPace() && now - progressAt < stallAfter()) {
            // The limit is still growing.
            return false;
        }
        return times.samples() >= SAMPLES_TO_PREDICT || now - queuedSince >= maxWait() / 10;
    }

    private double expectedWait(int ahead, long now) {
        double loadTime = Math.max(times.recent(), (double) (now - progressAt));
        return (ahead + 1) * loadTime / Math.max(1, Math.max(granted.size(), times.concurrency()));
    }

    private long stallAfter() {
        return times.samples() == 0 ? maxWait() / 2 : times.overdueAfter(maxWait());
    }

    private void grant(Claim claim, long now) {
        if (granted.isEmpty()) {
            progressAt = now;
        }
        granted.add(claim);
        claim.counts = !(isAuto() && claim.holdings.holdsResources());
        counted += claim.counts ? 1 : 0;
        claim.isGranted = true;
    }

    private void planReview(Claim claim, long now) {
        long latest = claim.holdings.holdsResources() ? REVIEW_HOLDERS_EVERY : REVIEW_EVERY;
        // Each review reads the whole queue, so a long one is not read for each deadline.
        long soonest = queue.size() > AdaptiveLimit.INITIAL ? REVIEW_HOLDERS_EVERY : 0;
        long due = now + Math.max(soonest, Math.min(latest, claim.deadline - now));
        if (due < reviewAt) {
            if (timer != null) {
                timer.cancel();
            }
            reviewAt = due;
            timer = scheduler.schedule(this::review, due - now);
        }
    }

    /** Not on this stack: a callback may release at once, and so on down the whole queue. */
    private void announce(List<Claim> decided) {
        decided.forEach(claim -> scheduler.execute(claim.onDecided));
    }

    private OverloadedException overloaded(String why) {
        return new OverloadedException("A load of cache " + SafeText.quote(cache) + " got no permit: all " + limit()
                + " are in use, and " + why
                + (isAuto()
                        ? ". The database is slow or overloaded; give the cache a fallback, or raise max-wait"
                        : ". If the database can take more, raise max-loads or set it to auto; else raise max-wait"));
    }

    private boolean isAuto() {
        return settings.get().adaptsLoadLimit();
    }

    private long maxWait() {
        return settings.get().maxWait().toNanos();
    }

    /** One request for a permit. The limiter's lock guards it. */
    private final class Claim implements Permit, LoadProgress.Listener {
        private final Holdings holdings;
        private final boolean scarce;
        private final long deadline;
        private final Runnable onDecided;
        private final long askedAt = scheduler.nanoTime();
        private final LoadProgress progress = new LoadProgress(this);
        private volatile boolean isGranted;
        private volatile @Nullable RuntimeException refusal;
        private boolean counts;
        private boolean holdsThread;
        private long startedAt;
        private int runningAtStart;

        Claim(Holdings holdings, boolean scarce, long deadline, Runnable onDecided) {
            this.holdings = holdings;
            this.scarce = scarce;
            this.deadline = deadline;
            this.onDecided = onDecided;
        }

        @Override
        public boolean isGranted() {
            return isGranted;
        }

        @Override
        public @Nullable RuntimeException refusal() {
            return refusal;
        }

        @Override
        public LoadProgress progress() {
            return progress;
        }

        @Override
        public void started() {
            synchronized (LoadLimiter.this) {
                startedAt = scheduler.nanoTime();
                runningAtStart = ++running;
            }
        }

        @Override
        public void ended(boolean succeeded) {
            synchronized (LoadLimiter.this) {
                running--;
                progressAt = scheduler.nanoTime();
                long took = progressAt - startedAt;
                // A quick failure says nothing about the database's pace, but a slow one does.
                if (succeeded || (times.samples() > 0 && (double) took > times.recent())) {
                    times.add(took, runningAtStart);
                    adaptive.update(settings.get().maxLoads());
                }
            }
        }

        @Override
        public void release() {
            List<Claim> decided = new ArrayList<>(0);
            synchronized (LoadLimiter.this) {
                freeThread();
                dequeue(this);
                if (granted.remove(this)) {
                    isGranted = false;
                    counted -= counts ? 1 : 0;
                    grantQueued(decided, scheduler.nanoTime());
                }
            }
            announce(decided);
        }

        void refuse(RuntimeException reason) {
            refusal = reason;
            freeThread();
        }

        void holdThread() {
            holdsThread = scarce;
            threads.add(scarce ? 1 : 0);
        }

        private void freeThread() {
            threads.add(holdsThread ? -1 : 0);
            holdsThread = false;
        }
    }
}
