package io.seawall.spring.internal.annotations;

import java.util.concurrent.CompletableFuture;
import reactor.core.scheduler.Schedulers;

/**
 * Decides whether an asynchronous method's thread waits for its changes. With Spring's cache it always does, so what
 * follows runs on the same thread and sees its thread-locals. Here it does unless the thread serves many callers.
 */
final class Waiting {
    private Waiting() {}

    /** Returns the same future, which is complete if this thread may wait. A change ends within the store's timeout. */
    static CompletableFuture<?> ifAllowed(CompletableFuture<?> changed) {
        if (!changed.isDone() && !isShared(Thread.currentThread())) {
            changed.handle((done, failure) -> true).join();
        }
        return changed;
    }

    /** Returns whether the thread serves many callers in turn, as an event loop does. */
    static boolean isShared(Thread thread) {
        return Schedulers.isNonBlockingThread(thread)
                || thread.getClass().getName().startsWith("io.netty.")
                || thread.getName().startsWith("seawall-");
    }
}
