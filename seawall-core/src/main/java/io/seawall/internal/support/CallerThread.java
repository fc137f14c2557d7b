package io.seawall.internal.support;

import io.seawall.SeawallException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lends a blocked caller's thread to the asynchronous engine. This is all that a blocking call adds: while it waits
 * for its future, it runs its own decoding and its own loader.
 */
public final class CallerThread implements TaskRunner, AutoCloseable {
    private final Thread thread = Thread.currentThread();
    private final Queue<Runnable> tasks = new ArrayDeque<>(2);
    private boolean closed;

    /** Queues a task for the caller, or refuses it if the caller has gone. */
    @Override
    public void run(Runnable task, Consumer<RuntimeException> refused) {
        if (offer(task)) {
            wake();
        } else {
            refused.accept(new RejectedExecutionException("The caller has gone"));
        }
    }

    /** Runs tasks until the future is done, and returns its value or throws its failure unchanged. */
    public <T extends @Nullable Object> T await(CompletableFuture<T> future) {
        awaitEnd(future);
        return Futures.resultOf(future);
    }

    /** Runs tasks until the future is done, with a value or a failure. */
    public void awaitEnd(CompletableFuture<?> future) {
        if (!future.isDone()) {
            future.whenComplete((value, failure) -> wake());
        }
        while (!future.isDone()) {
            Runnable task = next();
            if (task != null) {
                task.run();
            } else if (thread.isInterrupted()) {
                throw new SeawallException("Interrupted while waiting for a value", new InterruptedException());
            } else {
                LockSupport.park(this);
            }
        }
    }

    /** Rejects further tasks, and runs those already accepted, since other callers may depend on them. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        for (Runnable task = next(); task != null; task = next()) {
            task.run();
        }
    }

    private synchronized boolean offer(Runnable task) {
        return !closed && tasks.add(task);
    }

    private synchronized @Nullable Runnable next() {
        return tasks.poll();
    }

    private void wake() {
        if (!thread.equals(Thread.currentThread())) {
            LockSupport.unpark(thread);
        }
    }
}
