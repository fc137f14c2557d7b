package io.seawall.internal.support;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Makes numbered daemon threads that have the class loader of the thread that built the node. */
public final class DaemonThreads implements ThreadFactory, ForkJoinPool.ForkJoinWorkerThreadFactory {
    private final String name;
    private final AtomicInteger count = new AtomicInteger();
    private final @Nullable ClassLoader classLoader = Thread.currentThread().getContextClassLoader();

    public DaemonThreads(String name) {
        this.name = name;
    }

    @Override
    public Thread newThread(Runnable task) {
        // Inheriting thread-locals would hand one caller's tenant to every later task.
        return prepared(new Thread(null, task, name, 0, false));
    }

    @Override
    public ForkJoinWorkerThread newThread(ForkJoinPool pool) {
        return prepared(ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(pool));
    }

    private <T extends Thread> T prepared(T thread) {
        thread.setName(name + "-" + count.incrementAndGet());
        thread.setDaemon(true);
        thread.setContextClassLoader(classLoader);
        return thread;
    }
}
