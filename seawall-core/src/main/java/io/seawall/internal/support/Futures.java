package io.seawall.internal.support;

import java.util.List;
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
    public static CompletableFuture<Void> allEnded(List<? extends CompletableFuture<?>> futures) {
        CompletableFuture<Void> ended = new CompletableFuture<>();
        completeAfter(futures, futures.size(), ended);
        return ended;
    }

    /** Waits for the last one that is not done, and then looks again. Futures mostly end in order, so once is enough. */
    private static void completeAfter(
            List<? extends CompletableFuture<?>> futures, int count, CompletableFuture<Void> ended) {
        for (int last = count - 1; last >= 0; last--) {
            if (!futures.get(last).isDone()) {
                int left = last;
                futures.get(last).whenComplete((value, failure) -> completeAfter(futures, left, ended));
                return;
            }
        }
        ended.complete(null);
    }
}
