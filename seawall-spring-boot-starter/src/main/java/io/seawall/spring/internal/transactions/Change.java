package io.seawall.spring.internal.transactions;

import io.seawall.Delivery;
import io.seawall.SeawallCache;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A change to a cache, as a value that can wait for a commit. */
public sealed interface Change {

    SeawallCache<String, Object> cache();

    CompletableFuture<Delivery> send();

    /** Returns the change to make when it is not known whether the database took the write. */
    default Change inDoubt() {
        return this;
    }

    /** Stores a value, of which {@code copy} gives a new instance each time. */
    record Put(SeawallCache<String, Object> cache, String key, Supplier<@Nullable Object> copy) implements Change {
        @Override
        public CompletableFuture<Delivery> send() {
            return cache.putAsync(key, copy.get());
        }

        @Override
        public Change inDoubt() {
            return new Evict(cache, key);
        }
    }

    /** Invalidates a key. */
    record Evict(SeawallCache<String, Object> cache, String key) implements Change {
        @Override
        public CompletableFuture<Delivery> send() {
            return cache.invalidateAsync(key);
        }
    }

    /** Invalidates every key. */
    record Clear(SeawallCache<String, Object> cache) implements Change {
        @Override
        public CompletableFuture<Delivery> send() {
            return cache.clearAsync();
        }
    }
}
