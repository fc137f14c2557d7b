package io.seawall.redis;

import io.lettuce.core.RedisCommandExecutionException;
import io.seawall.internal.support.Futures;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Finds a connection that is open but silent, and has it replaced; TCP would take minutes. It runs on the upkeep
 * thread.
 *
 * @param <T> what the connection is used through
 */
final class Heartbeat<T> {

    private static final Duration SHORTEST_PATIENCE = Duration.ofSeconds(2);

    private final Client client;
    private final Reconnector<?, T> reconnector;
    private final Function<T, CompletableFuture<?>> ping;
    private final Supplier<Duration> timeout;
    private CompletableFuture<?> last = CompletableFuture.completedFuture(null);

    Heartbeat(
            Client client,
            Reconnector<?, T> reconnector,
            Function<T, CompletableFuture<?>> ping,
            Supplier<Duration> timeout) {
        this.client = client;
        this.reconnector = reconnector;
        this.ping = ping;
        this.timeout = timeout;
    }

    /** Returns whether the connection is up and has answered the last ping. */
    boolean isAnswering() {
        return reconnector.isUp() && last.isDone();
    }

    /** Pings, unless the last ping is still awaited. Any reply to this ping, even an error, runs the callback. */
    void beat(Runnable onAnswered) {
        if (last.isDone()) {
            CompletableFuture<T> connection = reconnector.current();
            Duration twice = timeout.get().multipliedBy(2);
            CompletableFuture<?> answered = connection
                    .thenCompose(ready -> ping.apply(ready).thenApply(reply -> true))
                    .exceptionallyCompose(failure -> Futures.unwrap(failure) instanceof RedisCommandExecutionException
                            ? CompletableFuture.completedFuture(true)
                            : CompletableFuture.failedFuture(failure));
            last = client.within(twice.compareTo(SHORTEST_PATIENCE) > 0 ? twice : SHORTEST_PATIENCE, answered);
            last.whenComplete((reply, failure) -> {
                if (failure != null) {
                    reconnector.replace(connection, failure);
                } else {
                    onAnswered.run();
                }
            });
        }
    }
}
