package io.seawall.spring.internal.caching;

import io.seawall.ReadOptions;
import io.seawall.spring.internal.transactions.Change;
import io.seawall.spring.internal.transactions.Transaction;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One caller's reads and changes, under the rules of its transaction. Blocking and asynchronous callers share this
 * code: for a blocking one every future is complete when it is returned, and its loader runs on its own thread.
 *
 * @param unwritten whether the transaction can have written nothing yet, so that others may see what it loads
 * @param enclosing the keys whose loaders this caller is inside
 */
public record Access(
        SpringCaches caches,
        @Nullable Transaction transaction,
        boolean unwritten,
        @Nullable Loading enclosing,
        boolean blocking) {

    /** What {@link #peek} gives when there is no entry. */
    public static final Object ABSENT = new Object();

    public CompletableFuture<@Nullable Object> peek(View view, String key) {
        Supplier<@Nullable Object> own =
                transaction == null ? null : transaction.ownValue(view.cache().name(), key);
        if (own != null) {
            Object value = own.get();
            return CompletableFuture.completedFuture(
                    value == null || view.codec().accepts(value) ? value : ABSENT);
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
        ReadOptions<Object> options = ReadOptions.defaults()
                .storeIf(value -> value != SpringValues.NOT_LOADED && storeIf.test(value) && view.canStore(key, value));
        if (transaction == null) {
            return read(view, key, loader, options);
        }
        if (!unwritten || !transaction.mayShareLoadsOf(cache)) {
            // What it loads may show its own writes, which others must not see before the commit.
            return peek(view, key)
                    .thenCompose(found -> found != ABSENT
                            ? CompletableFuture.completedFuture(found)
                            : loader.get().thenApply(value -> {
                                if (transaction.mayShareLoadsOf(cache) && storeIf.test(value)) {
                                    hold(transaction, view, key, value);
                                }
                                return value;
                            }));
        }
        Supplier<CompletableFuture<@Nullable Object>> noted = () -> {
            transaction.loaded(new Change.Evict(view.cache(), key));
            return loader.get();
        };
        return read(view, key, noted, transaction.fence(options, caches.node));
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

    private void hold(Transaction holder, View view, String key, @Nullable Object value) {
        // As bytes, because the caller may change its instance before the commit.
        byte[] bytes = value == null ? null : view.encode(key, value);
        if (value == null || bytes != null) {
            holder.hold(
                    new Transaction.Held(
                            view.cache(), key, () -> bytes == null ? null : view.decode(bytes), caches.node),
                    bytes == null ? 0 : bytes.length);
        }
    }

    private CompletableFuture<@Nullable Object> read(
            View view, String key, Supplier<CompletableFuture<@Nullable Object>> loader, ReadOptions<Object> options) {
        // A value that cannot be stored cannot be shared either, so its callers would load one after another.
        Function<String, CompletableFuture<@Nullable Object>> inTurn = same ->
                view.wasRefused(key) ? CompletableFuture.completedFuture(SpringValues.NOT_LOADED) : loader.get();
        if (blocking) {
            Object value = view.cache().get(key, same -> await(inTurn.apply(key)), options);
            return orLoadAlone(value, loader, options);
        }
        return view.cache().getAsync(key, inTurn, options).thenCompose(value -> orLoadAlone(value, loader, options));
    }

    private static CompletableFuture<@Nullable Object> orLoadAlone(
            @Nullable Object value, Supplier<CompletableFuture<@Nullable Object>> loader, ReadOptions<Object> options) {
        if (value != SpringValues.NOT_LOADED) {
            return CompletableFuture.completedFuture(value);
        }
        return loader.get().thenApply(loaded -> {
            // Asked only so that the view learns when the key's values can be stored again.
            options.allowsStoring(loaded);
            return loaded;
        });
    }

    private CompletableFuture<?> send(Change change) {
        CompletableFuture<?> sent = change.send();
        if (blocking) {
            await(sent);
        }
        return sent;
    }
}
