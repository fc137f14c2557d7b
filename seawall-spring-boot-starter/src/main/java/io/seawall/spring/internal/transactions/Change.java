package io.seawall.spring.internal.transactions;

import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.spring.internal.keys.Scopes;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A change to a cache, as a value that can wait for a commit. */
public sealed interface Change {

    CompletableFuture<?> send();

    /** Returns the change to make when it is not known whether the database took the write. */
    default Change inDoubt() {
        return this;
    }

    /** Stores a value, of which {@code copy} gives a new instance each time. Without a TTL, the settings decide. */
    record Put(
            SeawallCache<String, Object> cache,
            String key,
            Supplier<@Nullable Object> copy,
            @Nullable Duration ttl,
            Collection<String> tags)
            implements Change {
        @Override
        public CompletableFuture<?> send() {
            return cache.putAsync(key, copy.get(), ttl, tags);
        }

        @Override
        public Change inDoubt() {
            return new Evict(cache, key);
        }
    }

    /** Invalidates a key. */
    record Evict(SeawallCache<String, Object> cache, String key) implements Change {
        @Override
        public CompletableFuture<?> send() {
            return cache.invalidateAsync(key);
        }
    }

    /** Invalidates every key of a scope, or of the cache if that is empty text. */
    record Clear(SeawallCache<String, Object> cache, String scope) implements Change {
        @Override
        public CompletableFuture<?> send() {
            return scope.isEmpty() ? cache.clearAsync() : cache.clearAsync(Scopes.nameOf(scope));
        }
    }

    /** Invalidates every value that has a tag. */
    record Tag(Seawall node, String tag) implements Change {
        @Override
        public CompletableFuture<?> send() {
            return node.invalidateTagAsync(tag);
        }
    }

    /** Removes what the same change would reach on Spring's cache, outside its own Seawall cache. */
    record Mirror(Supplier<CompletableFuture<?>> removal) implements Change {
        @Override
        public CompletableFuture<?> send() {
            return removal.get();
        }
    }

    /** Changes of different keys, which are sent together. */
    record All(List<Change> parts) implements Change {
        @Override
        public CompletableFuture<?> send() {
            return CompletableFuture.allOf(parts.stream().map(Change::send).toArray(CompletableFuture<?>[]::new));
        }

        @Override
        public Change inDoubt() {
            return new All(parts.stream().map(Change::inDoubt).toList());
        }
    }
}
