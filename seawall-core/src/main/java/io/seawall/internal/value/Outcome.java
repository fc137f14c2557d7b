package io.seawall.internal.value;

import io.seawall.OverloadedException;
import io.seawall.SeawallException;
import org.jspecify.annotations.Nullable;

/** How the search for one key's value ended. A loader reports one to its flight, and a flight to each of its callers. */
public sealed interface Outcome {
    /** There is no value to peek at, or another caller does the reload. */
    Outcome NONE = new None();

    /** Returns the outcome for a caller whose load permit was refused. */
    static Outcome ofRefusal(RuntimeException refusal) {
        return refusal instanceof OverloadedException overloaded ? new TimedOut(overloaded) : new Failed(refusal);
    }

    /** A value from the store or from a copy. {@code reload} is set for the one caller that should now reload it. */
    record Cached(long valueId, EncodedValue encoded, Deadlines deadlines, boolean reload) implements Outcome {
        public Cached withoutReload() {
            return new Cached(valueId, encoded, deadlines, false);
        }
    }

    /**
     * A new value, from a loader or from {@code put}.
     *
     * @param instance for the loader's own caller alone
     * @param encoded the same for the store and for other callers
     * @param ttl in nanoseconds, jitter included; zero if the value is not to be stored
     */
    record Loaded(@Nullable Object instance, EncodedValue encoded, long ttl) implements Outcome {
        public boolean isStorable() {
            return ttl > 0;
        }
    }

    /** A loaded value that its caller vetoed, or that cannot be encoded. Nobody else may see it. */
    record Personal(@Nullable Object instance) implements Outcome {}

    /** A loaded value that nobody else may see before its caller's transaction has committed. */
    record Uncommitted(Loaded loaded) implements Outcome {}

    /** The result of another caller's load on this node. */
    record Shared(EncodedValue encoded) implements Outcome {}

    /** The type of {@link #NONE}. */
    record None() implements Outcome {}

    /** Any outcome that is an exception. */
    sealed interface Failure extends Outcome {
        Throwable cause();
    }

    /** The loader threw, and would fail other callers too. */
    record Failed(Throwable cause) implements Failure {}

    /** The loader never ran or was interrupted. Others may fare better. */
    record Abandoned(Throwable cause) implements Failure {}

    /** The loader threw in a transaction that has written, so the exception may show uncommitted rows. */
    record FailedUncommitted(Throwable cause) implements Failure {}

    /** The caller has waited too long or got no permit; a fallback may answer instead. */
    record TimedOut(SeawallException cause) implements Failure {}
}
