package io.seawall.internal.journal;

import io.seawall.Delivery;
import io.seawall.internal.support.Futures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Turns the end of a journalled change into what its caller gets. */
public final class Deliveries {
    private Deliveries() {}

    public static CompletableFuture<Delivery> of(CompletableFuture<Void> change) {
        CompletableFuture<Delivery> done = new CompletableFuture<>();
        change.whenComplete((none, failure) -> {
            if (failure == null) {
                done.complete(Delivery.DELIVERED);
            } else if (Futures.unwrap(failure) instanceof DeferredException) {
                done.complete(Delivery.DEFERRED);
            } else {
                done.completeExceptionally(Futures.unwrap(failure));
            }
        });
        return done;
    }

    /** Returns the same outcome on the callback pool, since a user's continuation must not run on an I/O thread. */
    public static CompletableFuture<Delivery> on(Executor callbacks, CompletableFuture<Delivery> change) {
        return change.whenCompleteAsync((delivery, failure) -> {}, callbacks);
    }
}
