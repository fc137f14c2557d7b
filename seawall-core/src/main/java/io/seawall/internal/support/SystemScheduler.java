package io.seawall.internal.support;

import io.seawall.spi.Scheduler;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The real clock, one timer thread, and a pool for callbacks. Threads start when they are first needed. */
public final class SystemScheduler implements Scheduler, AutoCloseable {
    private final long startedAt = System.nanoTime();
    private final ScheduledThreadPoolExecutor timers = new ScheduledThreadPoolExecutor(
            1, new DaemonThreads("seawall-timer"), new ThreadPoolExecutor.DiscardPolicy());

    // Users' continuations run here. A fork-join pool adds a thread when one of them waits on a future.
    private final ForkJoinPool callbacks = new ForkJoinPool(
            Math.max(4, Runtime.getRuntime().availableProcessors()), new DaemonThreads("seawall-callback"), null, true);

    public SystemScheduler() {
        timers.setRemoveOnCancelPolicy(true);
    }

    @Override
    public long nanoTime() {
        return System.nanoTime() - startedAt;
    }

    @Override
    public Timer schedule(Runnable task, long delayNanos) {
        Future<?> scheduled = timers.schedule(task, delayNanos, TimeUnit.NANOSECONDS);
        return () -> scheduled.cancel(false);
    }

    @Override
    public void execute(Runnable task) {
        try {
            callbacks.execute(task);
        } catch (RejectedExecutionException closed) {
            // A load that outlives the node must still answer its caller.
            task.run();
        }
    }

    @Override
    public void close() {
        timers.shutdownNow();
        callbacks.shutdown();
    }
}
