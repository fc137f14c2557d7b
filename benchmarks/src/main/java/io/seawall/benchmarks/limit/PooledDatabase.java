package io.seawall.benchmarks.limit;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/** A simulated database that works on a fixed number of queries at once, and queues the others. */
final class PooledDatabase implements Function<Long, String> {
    private final Semaphore connections;
    private volatile Duration queryTime;

    PooledDatabase(int connections, Duration queryTime) {
        this.connections = new Semaphore(connections, true);
        this.queryTime = queryTime;
    }

    void setQueryTime(Duration queryTime) {
        this.queryTime = queryTime;
    }

    @Override
    public String apply(Long key) {
        connections.acquireUninterruptibly();
        try {
            Thread.sleep(queryTime.toMillis());
            return "row " + key;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("The query was interrupted", e);
        } finally {
            connections.release();
        }
    }
}
