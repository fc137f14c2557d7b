package io.seawall.internal.loader;

import io.seawall.spi.Caller;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a caller holds while it waits, and what other callers' loads may therefore be waiting for.
 *
 * @param pools the pools of which it holds a connection
 * @param written whether its transaction may hold row locks and see uncommitted rows
 * @param outer the load that it is nested in, whose permit and lease it holds
 * @param thread whether it blocks a thread, on which its loader would run
 * @param independent as {@link Caller#isIndependent}
 * @param neverTimesOut whether it loads for itself when its time is up, as it is independent and has no fallback
 * @param refusesDenial the opposite of {@link Caller#acceptsDenial}
 */
public record Holdings(
        List<Caller.Pool> pools,
        boolean written,
        NestedLoads.@Nullable Frame outer,
        boolean thread,
        boolean independent,
        boolean neverTimesOut,
        boolean refusesDenial) {
    /** Those of a load that no caller is blocked on. */
    public static final Holdings NONE = new Holdings(List.of(), false, null, false, false, false, false);

    /** How long a load may wait for an executor thread before a blocked caller suspects that it has that thread. */
    public static final long EXECUTOR_PATIENCE = Duration.ofMillis(250).toNanos();

    static Holdings of(Caller caller, NestedLoads.@Nullable Frame outer, boolean thread) {
        if (caller == Caller.PLAIN && outer != null && thread) {
            // A loader's own reads use its connection.
            Holdings inherited = outer.holdings();
            return new Holdings(inherited.pools, inherited.written, outer, true, false, false, false);
        }
        boolean independent = caller.isIndependent();
        return new Holdings(
                caller.connections(),
                caller.hasWritten(),
                outer,
                thread,
                independent,
                independent,
                !caller.acceptsDenial());
    }

    /** Returns the same for a cache whose fallback answers when the caller's time is up. */
    Holdings withFallback() {
        return new Holdings(pools, written, outer, thread, independent, false, refusesDenial);
    }

    /** Returns whether it holds more than a thread. */
    public boolean holdsResources() {
        return !pools.isEmpty() || written || outer != null;
    }

    /** Returns whether it holds a kind of resource that the other caller does not. */
    public boolean holdsMoreThan(Holdings other) {
        return !other.pools.containsAll(pools) || (written && !other.written) || (outer != null && other.outer == null);
    }

    /** Returns whether it holds a connection that a load may be waiting for, of a pool that passes the test. */
    public boolean exhausts(Predicate<Caller.Pool> test, boolean waitedLong) {
        for (Caller.Pool pool : pools) {
            if (test.test(pool)) {
                Caller.Pool.Usage usage = pool.usage();
                if (usage == Caller.Pool.Usage.EXHAUSTED || (usage == Caller.Pool.Usage.UNKNOWN && waitedLong)) {
                    return true;
                }
            }
        }
        return false;
    }
}
