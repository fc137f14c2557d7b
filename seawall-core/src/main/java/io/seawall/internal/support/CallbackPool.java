package io.seawall.internal.support;

import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Runs the engine's short tasks, and users' continuations. It has a few threads. When tasks block, as a continuation
 * may, it adds threads so that loads still complete.
 */
final class CallbackPool implements Executor {
    private static final int USUAL_THREADS = Math.max(4, Runtime.getRuntime().availableProcessors());
    private static final int MAX_THREADS = Math.max(1_024, USUAL_THREADS);
    private static final long CHECK_MILLIS = 10;

    // Its queue holds at most one task for each read and change under way, and those are bounded.
    private final ThreadPoolExecutor pool = new ThreadPoolExecutor(
            USUAL_THREADS,
            USUAL_THREADS,
            30,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            new DaemonThreads("seawall-callback"));
    private final ScheduledExecutorService timers;
    private final AtomicBoolean watching = new AtomicBoolean();

    CallbackPool(ScheduledExecutorService timers) {
        this.timers = timers;
        pool.setMaximumPoolSize(MAX_THREADS);
    }

    @Override
    public void execute(Runnable task) {
        try {
            pool.execute(task);
        } catch (RejectedExecutionException closed) {
            // A load that outlives the node must still answer its caller.
            task.run();
            return;
        }
        watchIfQueued();
    }

    void close() {
        pool.shutdown();
    }

    private void watchIfQueued() {
        if (!watching.get() && !pool.getQueue().isEmpty() && watching.compareAndSet(false, true)) {
            long completed = pool.getCompletedTaskCount();
            timers.schedule(() -> check(completed), CHECK_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    private void check(long completedBefore) {
        int threads = pool.getPoolSize();
        if (!pool.getQueue().isEmpty() && pool.getCompletedTaskCount() - completedBefore < threads) {
            // This starts threads for the queued tasks. Lowering it again lets them end once they are idle.
            pool.setCorePoolSize(Math.max(USUAL_THREADS, Math.min(2 * threads, MAX_THREADS)));
            pool.setCorePoolSize(USUAL_THREADS);
        }
        watching.set(false);
        watchIfQueued();
    }
}
