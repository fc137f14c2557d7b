package io.seawall.spring.internal.caching;

import io.seawall.ReadOptions;
import io.seawall.spring.internal.transactions.Change;
import io.seawall.spring.internal.transactions.SpringCaller;
import io.seawall.spring.internal.transactions.Transaction;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One caller's reads and changes, under the rules of its transaction. Blocking and asynchronous callers share this
 * code: a blocking one's reads are complete when they return, and its loader runs on its own thread.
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

    public CompletableFuture<@Nullable Object> peek(Slot slot) {
        View view = slot.view();
        String key = slot.text();
        Object own = ownValue(view, key);
        if (own != ABSENT) {
            return CompletableFuture.completedFuture(own);
        }
        if (hasChanged(slot)) {
            return CompletableFuture.completedFuture(ABSENT);
        }
        return blocking
                ? CompletableFuture.completedFuture(view.cache().getOrDefault(key, ABSENT))
                : view.cache().getOrDefaultAsync(key, ABSENT);
    }

    /** Takes {@code rules} to say whether a loaded value is stored, and how; and whether the filter of existing keys may answer. */
    public CompletableFuture<@Nullable Object> get(
            Slot slot,
            Supplier<CompletableFuture<@Nullable Object>> loader,
            ReadOptions<Object> rules,
            boolean deniable) {
        View view = slot.view();
        String key = slot.text();
        String cache = slot.cacheName();
        if (isLoading(slot)) {
            // It would wait for itself, and the enclosing load stores the key anyway.
            return loader.get();
        }
        Object own = ownValue(view, key);
        if (own != ABSENT) {
            return CompletableFuture.completedFuture(own);
        }
        ReadOptions<Object> options = new SpringCaller(
                        caches.transactions,
                        transaction,
                        cache,
                        key,
                        blocking,
                        transaction != null && slot.cache().hasTags(),
                        deniable)
                .describeIn(rules, caches.node);
        return blocking
                ? CompletableFuture.completedFuture(view.cache().get(key, same -> await(loader.get()), options))
                : view.cache().getAsync(key, same -> loader.get(), options);
    }

    /** Stores the value unless the key has one, and returns that or {@link #ABSENT}. It blocks. */
    @Nullable
    Object putIfAbsent(Slot slot, @Nullable Object value) {
        Object present = await(peek(slot));
        if (present != ABSENT) {
            return present;
        }
        View view = slot.view();
        if (isLoading(slot) || hasChanged(slot)) {
            // A read would wait for this caller's own load, or find the value that its transaction has evicted.
            await(change(view.put(slot.text(), value, slot.ttlOf(value), slot.tagsOf(value))));
            return ABSENT;
        }
        // The lease picks one winner in the fleet. The value is not from a query, so no transaction holds it back.
        AtomicBoolean offered = new AtomicBoolean();
        Object winner = view.cache()
                .get(
                        slot.text(),
                        same -> {
                            offered.set(true);
                            return value;
                        },
                        slot.rules().by(View.INDEPENDENT));
        return offered.get() && winner == value ? ABSENT : winner;
    }

    /** Makes a change after the commit, or now if there is no transaction. */
    public CompletableFuture<?> change(Change change) {
        return transaction != null && transaction.defer(change)
                ? CompletableFuture.completedFuture(true)
                : change.send();
    }

    /** Makes a change now, and again after the commit, since others may cache the old row in between. */
    public CompletableFuture<?> changeAtOnce(Change change) {
        if (transaction != null) {
            transaction.defer(change);
        }
        return change.send();
    }

    /** Evicts when the transaction ends, even in a rollback, or now if there is none. */
    CompletableFuture<?> evictWhateverTheEnd(Change eviction) {
        return transaction != null && transaction.deferWhateverTheEnd(eviction)
                ? CompletableFuture.completedFuture(true)
                : eviction.send();
    }

    private boolean isLoading(Slot slot) {
        return enclosing != null && enclosing.includes(slot.cacheName(), slot.text());
    }

    private boolean hasChanged(Slot slot) {
        return transaction != null
                && (transaction.hasChanged(slot.cacheName(), slot.text())
                        || (transaction.hasEvictedTags() && slot.cache().hasTags()));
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
        return value == null || view.accepts(value) ? value : ABSENT;
    }
}
