package io.seawall.internal.support;

import io.seawall.spi.Scheduler;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The default executor. It prefers an idle thread, then a new one, and queues only when it has its usual threads. The
 * load permits bound the queue.
 *
 * <p>Every thread may be in a loader that waits for a queued load. So when no load ends, the queued ones get threads too.
 */
public final class LoaderPool implements Executor {
    private static final int USUAL_THREADS = 256;
    private static final int MAX_THREADS = 4_096;
    private static final Duration STUCK_AFTER = Duration.ofSeconds(1);

    private final HandOff queue = new HandOff();
    private final ThreadPoolExecutor pool = new ThreadPoolExecutor(
            0, MAX_THREADS, 30, TimeUnit.SECONDS, queue, new DaemonThreads("seawall-loader"), (task, full) -> {
                if (full.isShutdown()) {
                    throw new RejectedExecutionException("The executor is shut down");
                }
                queue.put(task);
            });
    private final QueueWatch watch;

    public LoaderPool(Scheduler timers) {
        watch = new QueueWatch(pool, timers, STUCK_AFTER, this::growIfStuck);
    }

    @Override
    public void execute(Runnable task) {
        pool.execute(task);
        watch.startIfQueued();
    }

    /** Interrupts the running loads. The queued ones run on this thread, to tell their callers that the node is closed. */
    public void close() {
        pool.shutdownNow().forEach(Runnable::run);
    }

    private void growIfStuck(long completed) {
        if (completed == 0) {
            // This starts threads for the queued tasks. Lowering it again lets them end once they are idle.
            pool.setCorePoolSize(Math.min(pool.getPoolSize() + queue.size(), MAX_THREADS));
            pool.setCorePoolSize(0);
        }
    }

    /** Seems full while the pool lacks threads and none is idle, which makes the pool start one. */
    private final class HandOff extends LinkedTransferQueue<Runnable> {
        @Override
        public boolean offer(Runnable task) {
            return tryTransfer(task) || (pool.getPoolSize() >= USUAL_THREADS && super.offer(task));
        }
    }
}
