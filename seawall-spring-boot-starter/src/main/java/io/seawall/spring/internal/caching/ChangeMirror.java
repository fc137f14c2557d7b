package io.seawall.spring.internal.caching;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Carries a change to what else it reached on Spring's Redis cache. Each method is called on the thread of the caller,
 * whose tenant it may need. What it returns is run each time the change is sent; that does not block, and its future
 * neither fails nor takes longer than a Redis command may.
 */
public interface ChangeMirror {
    Supplier<CompletableFuture<?>> NOTHING = () -> CompletableFuture.completedFuture(true);

    ChangeMirror NONE = new ChangeMirror() {};

    default Supplier<CompletableFuture<?>> ofPut(Object key) {
        return NOTHING;
    }

    default Supplier<CompletableFuture<?>> ofEviction(Object key) {
        return NOTHING;
    }

    default Supplier<CompletableFuture<?>> ofClear() {
        return NOTHING;
    }
}
