package io.seawall.testing.simulation;

import io.seawall.SeawallException;
import io.seawall.spi.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A node's network path to a server. Each of its connections keeps order, as TCP does; one may overtake an earlier one. */
public final class Link {
    public static final Duration TIMEOUT = Duration.ofMillis(500);
    private static final long USUAL_DELAY = Duration.ofMillis(2).toNanos();

    private final Scheduler clock;
    private final Host host;
    private final RandomGenerator random;
    private final Consumer<Boolean> onConnected;
    private Connection connection = new Connection();
    private int outages;

    static final class Connection {
        final List<CompletableFuture<?>> unanswered = new ArrayList<>();
        long lastCommand;
        long lastReply;
        boolean losesCommands;
    }

    Link(Scheduler clock, Host host, RandomGenerator random, Consumer<Boolean> onConnected) {
        this.clock = clock;
        this.host = host;
        this.random = random;
        this.onConnected = onConnected;
    }

    /** Runs a command at the server when it gets there. */
    @SuppressWarnings("CollectionUndefinedEquality") // Identity is what is meant.
    <T extends @Nullable Object> CompletableFuture<T> send(Supplier<CompletableFuture<T>> command) {
        if (host.isImmediate()) {
            return command.get();
        }
        if (outages > 0) {
            return CompletableFuture.failedFuture(new SeawallException("Not connected"));
        }
        Connection used = connection;
        CompletableFuture<T> reply = new CompletableFuture<>();
        used.unanswered.add(reply);
        Scheduler.Timer deadline = host.schedule(() -> fail(reply, "Timed out"), TIMEOUT.toNanos());
        reply.whenComplete((result, failure) -> {
            deadline.cancel();
            used.unanswered.remove(reply);
        });
        used.lastCommand = arrivalAfter(used.lastCommand);
        clock.schedule(
                () -> {
                    if (!used.losesCommands) {
                        CompletableFuture<T> done = command.get();
                        used.lastReply = arrivalAfter(used.lastReply);
                        host.schedule(() -> pass(done, reply), used.lastReply - clock.nanoTime());
                    }
                },
                used.lastCommand - clock.nanoTime());
        return reply;
    }

    /** Returns what stands for the node's present connection, as long as that lasts. */
    Connection connection() {
        return connection;
    }

    /** Sends the node a push on a connection, in its place among the replies. */
    void push(Connection used, Runnable push) {
        if (!used.losesCommands) {
            used.lastReply = arrivalAfter(used.lastReply);
            host.schedule(push, used.lastReply - clock.nanoTime());
        }
    }

    public void holdCommands(long span) {
        connection.lastCommand = Math.max(connection.lastCommand, clock.nanoTime() + span);
    }

    public void holdReplies(long span) {
        connection.lastReply = Math.max(connection.lastReply, clock.nanoTime() + span);
    }

    /** Silently drops all further commands on this connection. */
    void loseCommands() {
        connection.losesCommands = true;
    }

    /** Tells the node that its connection is lost. What it has sent may still arrive. */
    public void disconnect() {
        host.run(() -> {
            if (outages++ == 0) {
                onConnected.accept(false);
            }
            List.copyOf(connection.unanswered).forEach(reply -> fail(reply, "The connection was lost"));
        });
    }

    public void reconnect() {
        host.run(() -> {
            if (--outages == 0) {
                connection = new Connection();
                onConnected.accept(true);
            }
        });
    }

    private static <T extends @Nullable Object> void pass(CompletableFuture<T> done, CompletableFuture<T> reply) {
        done.whenComplete((result, failure) -> {
            if (failure == null) {
                reply.complete(result);
            } else {
                reply.completeExceptionally(failure);
            }
        });
    }

    private long arrivalAfter(long previous) {
        return Math.max(previous, clock.nanoTime() + random.nextLong(USUAL_DELAY / 20, USUAL_DELAY));
    }

    private static void fail(CompletableFuture<?> reply, String why) {
        reply.completeExceptionally(new SeawallException(why));
    }
}
