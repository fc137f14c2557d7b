package io.seawall.redis;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lettuce.core.RedisCommandExecutionException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Small things to do with futures and their failures. */
final class Futures {

    private Futures() {}

    /** Returns the reply, or a stand-in if the key holds another type than the command is for. */
    static <T extends @Nullable Object> CompletableFuture<T> ifWrongType(CompletableFuture<T> reply, T standIn) {
        return reply.exceptionallyCompose(failure ->
                errorReply(failure).startsWith("WRONGTYPE") ? CompletableFuture.completedFuture(standIn) : reply);
    }

    static CompletableFuture<Void> all(Collection<? extends CompletableFuture<?>> futures) {
        return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new));
    }

    /** Returns the first result, or one of the failures once all have failed. There must be at least one. */
    static <T> CompletableFuture<T> firstOf(List<CompletableFuture<T>> futures) {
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
    static void await(CompletableFuture<?> future, Duration limit) {
        try {
            future.get(limit.toNanos(), NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            // The caller goes on either way.
        }
    }

    /** Returns why a future has no value now: its failure's message, or the given text if it is pending. */
    static Optional<String> whyNotReady(CompletableFuture<?> future, String pending) {
        return future.handle((value, failure) -> Optional.ofNullable(failure)
                        .map(thrown -> String.valueOf(unwrap(thrown).getMessage())))
                .getNow(Optional.of(pending));
    }

    static Throwable unwrap(Throwable failure) {
        Throwable cause = failure.getCause();
        return failure instanceof CompletionException && cause != null ? cause : failure;
    }

    /** Returns the error that Redis replied with, or nothing if the failure is of another kind. */
    static String errorReply(Throwable failure) {
        return unwrap(failure) instanceof RedisCommandExecutionException reply
                ? Objects.toString(reply.getMessage(), "")
                : "";
    }
}
