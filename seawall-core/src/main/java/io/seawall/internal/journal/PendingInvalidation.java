package io.seawall.internal.journal;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A change to be resent. A later change replaces this object, so an earlier delivery cannot mark the later change as
 * done.
 */
final class PendingInvalidation {
    final long settle;

    /** A failed put may still be on its way, and the store accepts its value until this time. */
    final long notBefore;

    @Nullable
    CompletableFuture<Void> delivery;

    /** False if the store acknowledged the change, but may have lost it since. */
    final boolean neverArrived;

    private PendingInvalidation(long settle, long notBefore, boolean neverArrived) {
        this.settle = settle;
        this.notBefore = notBefore;
        this.neverArrived = neverArrived;
    }

    static PendingInvalidation failed(long settle, long notBefore) {
        return new PendingInvalidation(settle, notBefore, true);
    }

    static PendingInvalidation possiblyLost(long settle) {
        return new PendingInvalidation(settle, 0, false);
    }

    PendingInvalidation plus(PendingInvalidation later) {
        return new PendingInvalidation(
                Math.max(settle, later.settle),
                Math.max(notBefore, later.notBefore),
                neverArrived || later.neverArrived);
    }
}
