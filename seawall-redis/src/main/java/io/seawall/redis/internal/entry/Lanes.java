package io.seawall.redis.internal.entry;

import io.seawall.SeawallException;
import io.seawall.redis.internal.topology.Router;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Lets the parts of large values take turns, so that no other command finds more than two of them ahead of it. A part's
 * deadline starts when it is sent. Each value has one part here at a time.
 */
final class Lanes {
    private static final int COUNT = 2;
    private static final int MAX_VALUES = 4_096;

    private final Router router;
    private final Executor executor;
    private final Semaphore places = new Semaphore(MAX_VALUES);
    private final AtomicInteger turns = new AtomicInteger();
    private final AtomicReferenceArray<CompletableFuture<Boolean>> lastInLane = new AtomicReferenceArray<>(COUNT);

    Lanes(Router router, Executor executor) {
        this.executor = executor;
        this.router = router;
        for (int lane = 0; lane < COUNT; lane++) {
            lastInLane.set(lane, CompletableFuture.completedFuture(true));
        }
    }

    <T> CompletableFuture<T> send(byte[] key, Router.Request<T> part) {
        if (!places.tryAcquire()) {
            return CompletableFuture.failedFuture(new SeawallException("More than " + MAX_VALUES
                    + " large values are waiting for the link to Redis. Move fewer at once."));
        }
        CompletableFuture<Boolean> ended = new CompletableFuture<>();
        return lastInLane
                .getAndSet(Math.floorMod(turns.getAndIncrement(), COUNT), ended)
                .thenCompose(free -> router.send(key, part))
                .whenComplete((reply, failure) -> {
                    places.release();
                    if (failure == null) {
                        ended.complete(true);
                    } else {
                        // In an outage each waiting part fails at once, and all of them would do so on this stack.
                        executor.execute(() -> ended.complete(true));
                    }
                });
    }
}
