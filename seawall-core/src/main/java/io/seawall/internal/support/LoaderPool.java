package io.seawall.internal.support;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The default executor. It prefers an idle thread, then a new one, and queues only when it has all its threads. */
public final class LoaderPool {
    private static final int MAX_THREADS = 256;

    private LoaderPool() {}

    /** Its queue is bounded by the load permits. */
    public static ExecutorService create() {
        HandOff queue = new HandOff();
        return new ThreadPoolExecutor(
                0, MAX_THREADS, 30, TimeUnit.SECONDS, queue, new DaemonThreads("seawall-loader"), (task, pool) -> {
                    if (pool.isShutdown()) {
                        throw new RejectedExecutionException("The executor is shut down");
                    }
                    queue.put(task);
                });
    }

    /** Seems full unless a thread is waiting, which makes the pool start a thread. */
    private static final class HandOff extends LinkedTransferQueue<Runnable> {
        @Override
        public boolean offer(Runnable task) {
            return tryTransfer(task);
        }
    }
}
