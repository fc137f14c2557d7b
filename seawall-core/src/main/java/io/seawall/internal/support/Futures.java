package io.seawall.internal.support;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Joins and awaits futures, and gets failures out of them as they went in. */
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
        return all(futures).handle((none, failure) -> true);
    }

    public static CompletableFuture<Void> all(Collection<? extends CompletableFuture<?>> futures) {
        return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new));
    }

    /** Returns the first result, or one of the failures once all have failed. There must be at least one. */
    public static <T> CompletableFuture<T> firstOf(List<CompletableFuture<T>> futures) {
        CompletableFuture<T> first = new CompletableFuture<>();
        all(futures.stream().map(future -> future.thenAccept(first::complete)).toList())
                .whenComplete((none, failure) -> {
                    if (failure != null) {
                        first.completeExceptionally(failure);
                    }
                });
        return first;
    }

    /** Waits for a future to end, in whatever way, or for the time to pass. */
    public static void await(CompletableFuture<?> future, Duration limit) {
        try {
            future.get(limit.toNanos(), NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            // The caller goes on either way.
        }
    }

    /** Returns why a future has no value now: its failure's message, or the given text if it is pending. */
    public static Optional<String> whyNotReady(CompletableFuture<?> future, String pending) {
        return future.handle((value, failure) -> Optional.ofNullable(failure)
                        .map(thrown -> String.valueOf(unwrap(thrown).getMessage())))
                .getNow(Optional.of(pending));
    }
}
