package io.seawall.internal.flight;

import io.seawall.internal.copy.ChangeSnapshot;
import io.seawall.internal.copy.LocalCopies;
import io.seawall.internal.key.CacheKey;
import io.seawall.internal.loader.Permits.Permit;
import io.seawall.internal.policy.Policies;
import io.seawall.internal.value.Outcome;
import io.seawall.spi.Lease;
import io.seawall.spi.Lifetime;
import io.seawall.spi.Scheduler;
import java.time.Duration;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Runs a flight's loads: it starts the loader, renews the lease meanwhile, and hands the result on. */
final class LoadRunner {
    private static final long RENEW_EVERY = Lease.TERM.toNanos() / 3;
    private static final long ONE_MILLISECOND = Duration.ofMillis(1).toNanos();

    /** A load that has run this long, and for {@code max-wait}, counts as stuck, and another may start. */
    private static final long STUCK_AFTER = Duration.ofMinutes(1).toNanos();

    /** Why a load may run. Only a leased one is stored. */
    enum Mode {
        LEASED,
        /** The strategy does not wait for other nodes, or the lease is waived. */
        UNLEASED,
        /** The store is unreachable. */
        OFFLINE,
        /** Another load has taken longer than {@code max-wait}. */
        RESCUE,
        /** Its caller's database snapshot may be too old for anyone else. */
        PRIVATE
    }

    private final CacheKey key;
    private final StoreExchange exchange;
    private final Waiters waiters;
    private final LocalCopies copies;
    private final Policies policies;
    private final Scheduler scheduler;
    private final Executor events;

    /** The load that other callers wait for. */
    private @Nullable Load current;

    LoadRunner(
            CacheKey key,
            StoreExchange exchange,
            Waiters waiters,
            LocalCopies copies,
            Policies policies,
            Scheduler scheduler,
            Executor events) {
        this.key = key;
        this.exchange = exchange;
        this.waiters = waiters;
        this.copies = copies;
        this.policies = policies;
        this.scheduler = scheduler;
        this.events = events;
    }

    /** Returns whether a load is running that other callers can wait for. */
    boolean isRunning() {
        return current != null;
    }

    boolean isRescuing() {
        return current != null && current.mode == Mode.RESCUE;
    }

    /**
     * Runs this caller's loader, and gives back the permit when that ends.
     *
     * @param token the lease's token, and the id of the value that the load makes
     * @param covered the last ticket of the callers who may take the result
     */
    void start(Mode mode, Waiter runner, Permit permit, long token, long covered) {
        Load load = new Load(mode, runner, token, covered);
        if (mode != Mode.PRIVATE) {
            current = load;
        }
        load.watch();
        runner.load(key.entry(), outcome -> {
            load.stopWatching();
            permit.release();
            events.execute(() -> load.complete(outcome));
        });
    }

    void releaseLease() {
        if (current != null) {
            current.release(Lease.Release.UNUSED);
        }
    }

    /** One run of a loader. */
    private final class Load {
        private final Mode mode;
        private final Waiter runner;
        private final long token;
        private final long covered;
        private final ChangeSnapshot begun = copies.snapshot(key.entry());
        private final long settledAt = exchange.entry().settledAt();
        private volatile Scheduler.@Nullable Timer timer;
        private volatile boolean ended;

        Load(Mode mode, Waiter runner, long token, long covered) {
            this.mode = mode;
            this.runner = runner;
            this.token = token;
            this.covered = covered;
        }

        /** Tells the store first and the callers after, so that a caller's next command comes after the fill. */
        void complete(Outcome outcome) {
            detach();
            if (outcome instanceof Outcome.Loaded loaded) {
                succeed(loaded);
                return;
            }
            // A reload that never ran backs off like a failure. Otherwise every read would try it again.
            boolean backOff = outcome instanceof Outcome.Failed || runner.goal == Goal.RELOAD;
            release(backOff ? Lease.Release.FAILED : Lease.Release.UNUSED);
            runner.answer(outcome);
            if (outcome instanceof Outcome.Failed failed && mode != Mode.PRIVATE) {
                waiters.offerFailure(failed.cause());
            }
        }

        private void succeed(Outcome.Loaded loaded) {
            long sharedUpTo = covered;
            if (mode == Mode.LEASED) {
                fill(loaded);
            } else if (mode == Mode.OFFLINE && copies.keepOffline(key, token, loaded, begun)) {
                sharedUpTo = waiters.lastTicket();
            }
            runner.answer(loaded);
            if (loaded.encoded() != null) {
                waiters.offerResult(sharedUpTo, loaded.encoded());
            }
        }

        private void fill(Outcome.Loaded loaded) {
            if (runner.goal == Goal.REFRESH) {
                copies.written(key.entry());
            }
            Lifetime lifetime = loaded.isStorable() ? lifetimeOf(loaded) : null;
            if (lifetime != null && runner.goal == Goal.RELOAD) {
                exchange.fillReloaded(token, loaded.toStore(), lifetime);
                return;
            }
            if (runner.goal == Goal.RELOAD || runner.goal == Goal.REFRESH) {
                // Its caller is about to see the new value, and must not then find the old one in a copy.
                copies.changed(key.entry());
            }
            if (lifetime == null) {
                release(loaded.isStorable() ? Lease.Release.UNUSED : Lease.Release.DECLINED);
            } else {
                exchange.fill(token, loaded.toStore(), lifetime);
            }
        }

        /** Returns how long the result may live, or null if the database may have given a value that is old by now. */
        private @Nullable Lifetime lifetimeOf(Outcome.Loaded loaded) {
            long now = scheduler.nanoTime();
            Lifetime full = policies.of(key.entry()).lifetimeOf(loaded, now - begun.time());
            if (begun.time() >= settledAt) {
                return full;
            }
            long untilSettled = Math.min(settledAt - now, full.freshFor());
            return untilSettled < ONE_MILLISECOND ? null : new Lifetime(untilSettled, untilSettled, untilSettled);
        }

        void release(Lease.Release reason) {
            if (mode == Mode.LEASED) {
                exchange.release(token, reason);
            }
        }

        /** Stops callers from waiting for this load. It has ended, lost its lease, or got stuck. */
        private void detach() {
            if (current == this) {
                current = null;
                exchange.startOver();
            }
        }

        void watch() {
            timer = scheduler.schedule(this::keepAlive, RENEW_EVERY);
        }

        void stopWatching() {
            ended = true;
            Scheduler.Timer pending = timer;
            if (pending != null) {
                pending.cancel();
            }
        }

        private void keepAlive() {
            if (ended) {
                return;
            }
            long age = scheduler.nanoTime() - begun.time();
            if (age >= Math.max(STUCK_AFTER, policies.settings().maxWait().toNanos())) {
                events.execute(this::detach);
                return;
            }
            watch();
            if (mode == Mode.LEASED) {
                exchange.renew(token, () -> events.execute(this::detach));
            }
        }
    }
}
