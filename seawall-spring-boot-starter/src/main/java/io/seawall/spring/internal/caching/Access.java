package io.seawall.spring.internal.caching;

import io.seawall.ReadOptions;
import io.seawall.spring.internal.transactions.Change;
import io.seawall.spring.internal.transactions.SpringCaller;
import io.seawall.spring.internal.transactions.Transaction;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One caller's reads and changes, under the rules of its transaction. Blocking and asynchronous callers share this
 * code: for a blocking one every future is complete when it is returned, and its loader runs on its own thread.
 *
 * @param enclosing the keys whose loaders this caller is inside
 */
public record Access(
        SpringCaches caches,
        @Nullable Transaction transaction,

        @Nullable Loading enclosing,
        boolean blocking) {

    /** What {@link #peek} gives when there is no entry. */
    public static final Object ABSENT = new Object();

    public CompletableFuture<@Nullable Object> peek(View view, String key) {
        Object own = ownValue(view, key);
        if (own != ABSENT) {
            return CompletableFuture.completedFuture(own);
        }
        if (transaction != null && transaction.hasChanged(view.cache().name(), key)) {
            return CompletableFuture.completedFuture(ABSENT);
        }
        return blocking
                ? CompletableFuture.completedFuture(view.cache().getOrDefault(key, ABSENT))
                : view.cache().getOrDefaultAsync(key, ABSENT);
    }

    public CompletableFuture<@Nullable Object> get(
            View view,
            String key,
            Supplier<CompletableFuture<@Nullable Object>> loader,
            Predicate<@Nullable Object> storeIf) {
        String cache = view.cache().name();
        if (enclosing != null && enclosing.includes(cache, key)) {
            // It would wait for itself, and the enclosing load stores the key anyway.
            return loader.get();
        }
        Object own = ownValue(view, key);
        if (own != ABSENT) {
            return CompletableFuture.completedFuture(own);
        }
        ReadOptions<Object> options = new SpringCaller(caches.transactions, transaction, cache, key, blocking)
                .describeIn(ReadOptions.defaults().storeIf(storeIf), caches.node);
        return blocking
                ? CompletableFuture.completedFuture(view.cache().get(key, same -> await(loader.get()), options))
                : view.cache().getAsync(key, same -> loader.get(), options);
    }

    /** Makes a change after the commit, or now if there is no transaction. */
    public CompletableFuture<?> change(Change change) {
        return transaction != null && transaction.defer(change)
                ? CompletableFuture.completedFuture(true)
                : send(change);
    }

    /** Makes a change now, and again after the commit, since others may cache the old row in between. */
    public CompletableFuture<?> changeAtOnce(Change change) {
        if (transaction != null) {
            transaction.defer(change);
        }
        return send(change);
    }

    /** Waits for a future, and throws its failure without the wrapper that a chain of stages puts around it. */
    public static <T extends @Nullable Object> T await(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException wrapper) {
            if (wrapper.getCause() instanceof Error error) {
                throw error;
            }
            throw wrapper.getCause() instanceof RuntimeException unchecked ? unchecked : wrapper;
        }
    }

    /** Returns what its transaction has put or loaded under this key, or {@link #ABSENT}. */
    private @Nullable Object ownValue(View view, String key) {
        Supplier<@Nullable Object> own = transaction == null ? null : transaction.ownValue(view.cache(), key);
        Object value = own == null ? ABSENT : own.get();
        return value == null || view.codec().accepts(value) ? value : ABSENT;
    }

    private CompletableFuture<?> send(Change change) {
        CompletableFuture<?> sent = change.send();
        if (blocking) {
            await(sent);
        }
        return sent;
    }
}
