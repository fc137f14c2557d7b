package io.seawall.internal.support;

import io.seawall.spi.Scheduler;
import java.time.Duration;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;

/** Reports a pool whose queued tasks are not done within a period. It sets no timer while the queue is empty. */
final class QueueWatch {
    private final ThreadPoolExecutor pool;
    private final Scheduler scheduler;
    private final long period;
    private final LongConsumer onBacklog;
    private final AtomicBoolean watching = new AtomicBoolean();

    /** {@code onBacklog} gets the number of tasks that the pool did complete in the period. */
    QueueWatch(ThreadPoolExecutor pool, Scheduler scheduler, Duration period, LongConsumer onBacklog) {
        this.pool = pool;
        this.scheduler = scheduler;
        this.period = period.toNanos();
        this.onBacklog = onBacklog;
    }

    /** Call it after giving the pool a task. */
    void startIfQueued() {
        if (!watching.get() && !pool.getQueue().isEmpty() && watching.compareAndSet(false, true)) {
            long completed = pool.getCompletedTaskCount();
            int queued = pool.getQueue().size();
            scheduler.schedule(() -> check(completed, queued), period);
        }
    }

    private void check(long completedBefore, int queuedBefore) {
        try {
            long completed = pool.getCompletedTaskCount() - completedBefore;
            if (completed < queuedBefore && !pool.getQueue().isEmpty()) {
                onBacklog.accept(completed);
            }
        } finally {
            watching.set(false);
            startIfQueued();
        }
    }
}
