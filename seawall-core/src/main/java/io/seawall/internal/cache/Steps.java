package io.seawall.internal.cache;

import io.seawall.internal.support.TaskRunner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.IntFunction;

/** Waits for futures without blocking. What follows a wait runs on the caller's side, and never on an I/O thread. */
final class Steps {
    private final Executor callersSide;

    Steps(TaskRunner caller) {
        this.callersSide = task -> caller.run(task, refusal -> {
            throw refusal;
        });
    }

    /** Starts each step when the one before has ended, and stops at the first failure. */
    CompletableFuture<?> inTurn(int count, IntFunction<CompletableFuture<?>> step) {
        return from(0, count, step);
    }

    /** Returns the future, or one that ends as it does and on the caller's side. */
    <T> CompletableFuture<T> after(CompletableFuture<T> awaited) {
        return awaited.isDone() ? awaited : awaited.whenCompleteAsync((value, failure) -> {}, callersSide);
    }

    private CompletableFuture<?> from(int first, int count, IntFunction<CompletableFuture<?>> step) {
        for (int i = first; i < count; i++) {
            CompletableFuture<?> started = step.apply(i);
            if (!started.isDone()) {
                int next = i + 1;
                return started.handleAsync(
                                (value, failure) -> failure == null ? from(next, count, step) : started, callersSide)
                        .thenCompose(rest -> rest.thenApply(done -> count));
            }
            if (started.isCompletedExceptionally()) {
                return started;
            }
        }
        return CompletableFuture.completedFuture(count);
    }
}
