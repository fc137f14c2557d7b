package io.seawall.internal.loader;

import io.seawall.spi.Scheduler;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/** A database on the test's clock. It works on one query for each connection, and queues the others. */
final class SimulatedDatabase {
    private final Scheduler clock;
    private final Queue<CompletableFuture<String>> queued = new ArrayDeque<>();
    private int idleConnections = Integer.MAX_VALUE;
    private LongSupplier queryMillis = () -> 0;

    SimulatedDatabase(Scheduler clock) {
        this.clock = clock;
    }

    /** Call it while no query runs. Without it, there are connections for all. */
    SimulatedDatabase withPool(int connections) {
        idleConnections = connections;
        return this;
    }

    void takes(long millis) {
        takes(() -> millis);
    }

    void takes(LongSupplier millis) {
        queryMillis = millis;
    }

    CompletableFuture<String> query() {
        CompletableFuture<String> result = new CompletableFuture<>();
        queued.add(result);
        startNext();
        return result;
    }

    private void startNext() {
        if (idleConnections > 0 && !queued.isEmpty()) {
            idleConnections--;
            CompletableFuture<String> result = queued.remove();
            clock.schedule(
                    () -> {
                        idleConnections++;
                        startNext();
                        result.complete("row");
                    },
                    Duration.ofMillis(queryMillis.getAsLong()).toNanos());
        }
    }
}
