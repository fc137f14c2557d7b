package io.seawall.spring.internal.caching;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;

/**
 * Carries a cached method's exception through the engine unchanged. Every kind of caller uses the same wrapper, since
 * one may get the exception of another's load.
 */
public final class MethodFailures {
    private MethodFailures() {}

    public static ThrowableWrapper mark(Throwable failure) {
        return failure instanceof ThrowableWrapper marked ? marked : new ThrowableWrapper(failure);
    }

    /** Returns the value of a method's stage, which is null if the stage is. */
    public static CompletableFuture<@Nullable Object> mark(@Nullable CompletionStage<?> stage) {
        if (stage == null) {
            return CompletableFuture.completedFuture(null);
        }
        CompletableFuture<@Nullable Object> marked = new CompletableFuture<>();
        stage.whenComplete((value, failure) -> {
            if (failure == null) {
                marked.complete(value);
            } else {
                marked.completeExceptionally(mark(outsideStages(failure)));
            }
        });
        return marked;
    }

    /** Returns the exception from inside the wrappers that it has travelled in. */
    public static Throwable original(Throwable failure) {
        Throwable cause = outsideStages(failure);
        return cause instanceof ThrowableWrapper marked ? marked.getOriginal() : cause;
    }

    private static Throwable outsideStages(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }
}
