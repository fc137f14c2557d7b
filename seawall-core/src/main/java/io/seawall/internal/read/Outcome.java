package io.seawall.internal.read;

import io.seawall.OverloadedException;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** How a call of a loader ended, for one key. */
sealed interface Outcome {

    /** The thread that should have run the loader would not. */
    static Outcome refused(RuntimeException refusal) {
        return new Abandoned(
                refusal instanceof RejectedExecutionException
                        ? new OverloadedException(
                                "The executor has no room for another load; give the node a larger one")
                        : refusal);
    }

    /**
     * The loader returned.
     *
     * @param instance what the loader returned, for its own caller alone
     * @param encoded the same for everyone else; null if the value was vetoed and has no encoded form
     */
    record Loaded(@Nullable Object instance, @Nullable Encoded encoded) implements Outcome {}

    /** The origin failed, and would fail other callers too. */
    record Failed(Throwable failure) implements Outcome {}

    /** The loader never ran or was interrupted, which says nothing of the origin. */
    record Abandoned(Throwable failure) implements Outcome {}
}
