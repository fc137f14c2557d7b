package io.seawall.internal.read;

import io.seawall.internal.local.Stamp;
import io.seawall.internal.read.Permits.Permit;
import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Lease;
import io.seawall.spi.Lifetime;
import io.seawall.spi.Scheduler;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run of a loader for one key. It holds a permit, and keeps its lease alive if it has one. */
final class Load {
    private static final long RENEW_EVERY = Lease.TERM.toNanos() / 3;
    private static final long ONE_MILLISECOND = Duration.ofMillis(1).toNanos();

    /** A load that has run this long, and for {@code max-wait}, is taken to be stuck, and makes way for another. */
    private static final long STUCK_AFTER = Duration.ofMinutes(1).toNanos();

    /** On what ground a load runs. Only a leased one is stored. */
    enum Kind {
        LEASED,
        /** The strategy does not wait for other nodes, or the lease is waived. */
        UNLEASED,
        /** The store is out of reach. */
        OFFLINE,
        /** Another load has outlasted {@code max-wait}. */
        RESCUE,
        /** Its caller's database snapshot may be too old for anyone else. */
        PRIVATE
    }

    final Kind kind;
    final Request<?> runner;

    /** The lease's token, and the id of the value that this load makes. */
    final long token;

    /** The last ticket of the callers who may take its result. */
    final long covered;

    final Stamp begun;

    private final CacheState cache;
    private final EntryKey key;
    private final Scheduler scheduler;
    private volatile Scheduler.@Nullable Timer timer;
    private volatile boolean ended;

    Load(CacheState cache, EntryKey key, Kind kind, Request<?> runner, long token, long covered) {
        this.cache = cache;
        this.key = key;
        this.kind = kind;
        this.runner = runner;
        this.token = token;
        this.covered = covered;
        this.scheduler = cache.environment().scheduler();
        this.begun = cache.copies().stamp(key);
    }

    /** Starts the loader. {@code onLost} runs if it loses its lease or gets stuck, though it may still end later. */
    void start(Permit permit, Runnable onLost, Consumer<Outcome> onEnded) {
        watch(onLost);
        runner.load(key, outcome -> {
            ended = true;
            Scheduler.Timer pending = timer;
            if (pending != null) {
                pending.cancel();
            }
            permit.release();
            onEnded.accept(outcome);
        });
    }

    /** Returns how long its result may live, or null if the origin may have given it a value that is old by now. */
    @Nullable
    Lifetime lifetimeOf(Encoded result, Policy policy, Entry grant) {
        long now = scheduler.nanoTime();
        Lifetime full = policy.lifetimeOf(result, now - begun.time());
        if (begun.time() >= grant.settledAt()) {
            return full;
        }
        long untilSettled = Math.min(grant.settledAt() - now, full.freshFor());
        return untilSettled < ONE_MILLISECOND ? null : new Lifetime(untilSettled, untilSettled, untilSettled);
    }

    private void watch(Runnable onLost) {
        timer = scheduler.schedule(() -> keepAlive(onLost), RENEW_EVERY);
    }

    private void keepAlive(Runnable onLost) {
        if (ended) {
            return;
        }
        long age = scheduler.nanoTime() - begun.time();
        if (age >= Math.max(STUCK_AFTER, cache.settings().maxWait().toNanos())) {
            onLost.run();
            return;
        }
        watch(onLost);
        if (kind == Kind.LEASED) {
            cache.home().renew(key, token).thenAccept(stillHeld -> {
                if (!stillHeld) {
                    onLost.run();
                }
            });
        }
    }
}
