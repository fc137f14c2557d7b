package io.seawall.spi;

import java.util.concurrent.Executor;

/** A node's clock and timers. As an executor it runs short tasks, such as completing a caller's future. */
public interface Scheduler extends Executor {

    /** Reads a monotonic clock that starts at or near zero, so that its times compare as plain numbers. */
    long nanoTime();

    /** Runs a task that does not block, once, after a delay. */
    Timer schedule(Runnable task, long delayNanos);

    /** A scheduled task. */
    interface Timer {

        /** Keeps the task from running, unless it has begun. */
        void cancel();
    }
}
