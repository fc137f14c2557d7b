package io.seawall.spring.internal.caching;

import io.seawall.ReadOptions;
import io.seawall.Seawall;
import io.seawall.internal.support.Futures;
import io.seawall.spring.internal.transactions.Change;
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
 * @param midChange whether a method that is about to change the cache of that name is running on this thread
 */
public record Access(Seawall node, @Nullable Transaction transaction, Predicate<String> midChange, boolean blocking) {

    /** What {@link #peek} gives when there is no entry. */
    public static final Object ABSENT = new Object();

    public CompletableFuture<@Nullable Object> peek(View view, String key) {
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
        ReadOptions<Object> options =
                ReadOptions.defaults().storeIf(value -> storeIf.test(value) && view.canStore(value));
        if (transaction == null) {
            return read(view, key, loader, options);
        }
        if (!transaction.mayShareLoadsOf(cache) || midChange.test(cache)) {
            // What it loads may show its own writes, which others must not see before the commit.
            return peek(view, key)
                    .thenCompose(found -> found == ABSENT ? loader.get() : CompletableFuture.completedFuture(found));
        }
        Supplier<CompletableFuture<@Nullable Object>> noted = () -> {
            transaction.loaded(new Change.Evict(view.cache(), key));
            return loader.get();
        };
        return read(view, key, noted, transaction.fence(options, node));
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
            if (Futures.unwrap(wrapper) instanceof Error error) {
                throw error;
            }
            throw Futures.unwrap(wrapper) instanceof RuntimeException unchecked ? unchecked : wrapper;
        }
    }

    private CompletableFuture<@Nullable Object> read(
            View view, String key, Supplier<CompletableFuture<@Nullable Object>> loader, ReadOptions<Object> options) {
        return blocking
                ? CompletableFuture.completedFuture(view.cache().get(key, same -> await(loader.get()), options))
                : view.cache().getAsync(key, same -> loader.get(), options);
    }

    private CompletableFuture<?> send(Change change) {
        CompletableFuture<?> sent = change.send();
        if (blocking) {
            await(sent);
        }
        return sent;
    }
}
