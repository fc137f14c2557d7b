package io.seawall.internal.support;

import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Joins futures, and gets failures out of them as they went in. */
public final class Futures {
    private Futures() {}

    /** Waits, whatever interrupts come, and returns the value or throws the unchecked failure with no wrapper. */
    public static <T extends @Nullable Object> T resultOf(CompletableFuture<T> future) {
        if (future.isDone() && !future.isCompletedExceptionally()) {
            return future.join();
        }
        Throwable failure = future.handle((value, thrown) -> thrown).join();
        if (failure instanceof RuntimeException unchecked) {
            throw unchecked;
        }
        if (failure instanceof Error error) {
            throw error;
        }
        return future.join();
    }

    /** Removes the wrapper that a dependent stage puts around a failure. */
    public static Throwable unwrap(Throwable failure) {
        Throwable cause = failure.getCause();
        return failure instanceof CompletionException && cause != null ? cause : failure;
    }

    /** Returns a future that completes normally once all of these have ended, in whatever way. */
    public static CompletableFuture<?> allEnded(Collection<? extends CompletableFuture<?>> futures) {
        return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new))
                .handle((none, failure) -> true);
    }
}
