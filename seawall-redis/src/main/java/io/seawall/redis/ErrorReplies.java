package io.seawall.redis;

import io.lettuce.core.RedisCommandExecutionException;
import io.seawall.internal.support.Futures;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads the errors that Redis replies with. */
final class ErrorReplies {
    private ErrorReplies() {}

    /** Returns the error that Redis replied with, or nothing if the failure is of another kind. */
    static String textOf(Throwable failure) {
        return Futures.unwrap(failure) instanceof RedisCommandExecutionException reply
                ? Objects.toString(reply.getMessage(), "")
                : "";
    }

    /** Returns the reply, or a stand-in if the key holds another type than the command is for. */
    static <T extends @Nullable Object> CompletableFuture<T> ifWrongType(CompletableFuture<T> reply, T standIn) {
        return reply.exceptionallyCompose(failure ->
                textOf(failure).startsWith("WRONGTYPE") ? CompletableFuture.completedFuture(standIn) : reply);
    }
}
