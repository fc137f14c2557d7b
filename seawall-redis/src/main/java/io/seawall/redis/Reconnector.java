package io.seawall.redis;

import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.api.StatefulConnection;
import io.seawall.SeawallException;
import io.seawall.internal.support.Futures;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one connection up: it connects, prepares the connection, and starts over when that fails or the connection is
 * lost. Its state changes only on the upkeep thread. It logs an outage and its end, but no more than one in ten
 * seconds.
 *
 * @param <C> Lettuce's connection
 * @param <T> what a prepared connection is used through
 */
final class Reconnector<C extends StatefulConnection<byte[], byte[]>, T> {

    private static final Logger LOG = System.getLogger(RedisStore.class.getName());
    private static final long FIRST_PAUSE_MILLIS = 20;
    private static final long LONGEST_PAUSE_MILLIS = 1_000;
    private static final long STEADY_AFTER = Duration.ofSeconds(1).toNanos();
    private static final long LOG_INTERVAL = Duration.ofSeconds(10).toNanos();

    /** What is particular to one kind of connection. */
    interface Steps<C, T> {

        CompletableFuture<C> connect();

        CompletableFuture<T> prepare(C connection);

        /** Hears that a prepared connection came into use, or went out of it. */
        default void changed(boolean up) {}
    }

    private final Client client;
    private final String name;
    private final Steps<C, T> steps;

    private volatile CompletableFuture<T> current = new CompletableFuture<>();
    private @Nullable C connection;
    private long pauseMillis = FIRST_PAUSE_MILLIS;
    private long upSince;
    private long quietUntil = System.nanoTime();
    private boolean outageLogged;
    private boolean closed;

    /** @param name what the connection is, for messages */
    Reconnector(Client client, String name, Steps<C, T> steps) {
        this.client = client;
        this.name = name;
        this.steps = steps;
    }

    void start() {
        client.execute(this::connect);
    }

    /** Returns the connection. The future is pending during the first attempt only, and failed during an outage. */
    CompletableFuture<T> current() {
        return current;
    }

    boolean isUp() {
        CompletableFuture<T> now = current;
        return now.isDone() && !now.isCompletedExceptionally();
    }

    /** Replaces the connection, unless that has happened since it was handed out. */
    void replace(CompletableFuture<T> handedOut, Throwable reason) {
        client.execute(() -> {
            if (current == handedOut && connection != null) {
                lose(connection, reason);
            }
        });
    }

    void close() {
        client.execute(() -> {
            closed = true;
            disconnect();
            publish(CompletableFuture.failedFuture(new SeawallException("The " + name + " is closed")));
        });
    }

    private void connect() {
        if (closed) {
            return;
        }
        // Composing turns what the step throws into a failure.
        CompletableFuture.completedFuture(steps)
                .thenCompose(Steps::connect)
                .whenCompleteAsync(
                        (opened, failure) -> {
                            if (failure == null) {
                                prepare(opened);
                            } else {
                                retry(failure);
                            }
                        },
                        client);
    }

    private void prepare(C opened) {
        connection = opened;
        if (closed) {
            disconnect();
            return;
        }
        opened.addListener(new RedisConnectionStateListener() {
            @Override
            public void onRedisDisconnected(RedisChannelHandler<?, ?> handler) {
                client.execute(() -> lose(opened, new SeawallException("The connection was closed")));
            }
        });
        client.within(
                        Client.UPKEEP_TIMEOUT,
                        CompletableFuture.completedFuture(opened).thenCompose(steps::prepare))
                .whenCompleteAsync(
                        (prepared, failure) -> {
                            if (failure != null) {
                                lose(opened, failure);
                            } else if (opened.equals(connection)) {
                                use(prepared);
                            }
                        },
                        client);
    }

    private void use(T prepared) {
        if (outageLogged) {
            outageLogged = false;
            LOG.log(Level.INFO, "The " + name + " is up");
        }
        upSince = System.nanoTime();
        steps.changed(true);
        publish(CompletableFuture.completedFuture(prepared));
    }

    private void lose(C lost, Throwable reason) {
        if (lost.equals(connection)) {
            disconnect();
            retry(reason);
        }
    }

    private void disconnect() {
        if (connection != null) {
            connection.closeAsync();
            connection = null;
            if (isUp()) {
                steps.changed(false);
            }
        }
    }

    private void retry(Throwable failure) {
        if (closed) {
            return;
        }
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String message = "There is no " + name + ": " + (root.getMessage() != null ? root.getMessage() : root);
        long now = System.nanoTime();
        // A connection that is lost as soon as it is made keeps backing off.
        if (isUp() && now - upSince >= STEADY_AFTER) {
            pauseMillis = FIRST_PAUSE_MILLIS;
        }
        if (!outageLogged && now - quietUntil >= 0) {
            outageLogged = true;
            quietUntil = now + LOG_INTERVAL;
            LOG.log(Level.WARNING, message + " (trying again in the background)");
        }
        publish(CompletableFuture.failedFuture(new SeawallException(message, Futures.unwrap(failure))));
        // The spread keeps a fleet from coming back all at once.
        long pause = ThreadLocalRandom.current().nextLong(pauseMillis / 2, pauseMillis);
        client.schedule(this::connect, Duration.ofMillis(pause));
        pauseMillis = Math.min(pauseMillis * 2, LONGEST_PAUSE_MILLIS);
    }

    private void publish(CompletableFuture<T> outcome) {
        CompletableFuture<T> previous = current;
        current = outcome;
        outcome.whenComplete((prepared, failure) -> {
            if (failure == null) {
                previous.complete(prepared);
            } else {
                previous.completeExceptionally(failure);
            }
        });
    }
}
