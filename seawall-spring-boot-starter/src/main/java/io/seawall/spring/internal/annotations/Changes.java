package io.seawall.spring.internal.annotations;

import io.seawall.spring.internal.caching.Access;
import io.seawall.spring.internal.caching.SpringCache;
import io.seawall.spring.internal.caching.SpringCaches;
import io.seawall.spring.internal.transactions.Change;
import io.seawall.spring.internal.transactions.Transaction;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheErrorHandler;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CachePutOperation;
import org.springframework.cache.interceptor.CacheableOperation;
import reactor.util.context.ContextView;

/** The evictions and puts of one call. Their keys are computed on the thread that asks for them, which never waits. */
final class Changes {
    private static final CompletableFuture<Boolean> DONE = CompletableFuture.completedFuture(true);

    private final List<Operation> operations;
    private final @Nullable TagEviction tagEviction;
    private final Type valueType;
    private final CacheErrorHandler errors;
    private final Access access;
    private final int suspensionsBefore;
    private final List<Change> early = new ArrayList<>(0);
    private CompletableFuture<?> evictedEarly = DONE;

    /** A change, and who hears of its failure. */
    private record Due(Change change, Consumer<RuntimeException> onFailure) {}

    Changes(
            List<Operation> operations,
            @Nullable TagEviction tagEviction,
            Type valueType,
            CacheErrorHandler errors,
            Access access) {
        this.operations = operations;
        this.tagEviction = tagEviction;
        this.valueType = valueType;
        this.errors = errors;
        this.access = access;
        this.suspensionsBefore = suspensions();
    }

    /** Returns whether these annotations can change nothing, so that a hit needs none of this class. */
    static boolean onlyRead(List<Operation> operations) {
        for (int i = 0; i < operations.size(); i++) {
            if (!(operations.get(i).annotation() instanceof CacheableOperation)) {
                return false;
            }
        }
        return true;
    }

    /** Starts the {@code beforeInvocation} evictions. */
    CompletableFuture<?> evictEarly() {
        List<Due> due = new ArrayList<>(0);
        try {
            addEvictions(due, true, null);
        } finally {
            due.forEach(each -> early.add(each.change));
            evictedEarly = send(due, access::changeAtOnce);
        }
        return evictedEarly;
    }

    CompletableFuture<?> evictedEarly() {
        return evictedEarly;
    }

    /** Returns the same changes under the rules of a subscriber's transaction, which was not known at the call. */
    Changes of(ContextView subscriber) {
        Changes own = new Changes(
                operations, tagEviction, valueType, errors, access.caches().access(access, subscriber));
        own.evictedEarly = evictedEarly;
        Transaction reactive = own.access.transaction();
        if (reactive != null && reactive != access.transaction()) {
            early.forEach(reactive::defer);
        }
        return own;
    }

    boolean tagsUseResult() {
        return tagEviction != null && tagEviction.usesResult();
    }

    Access access() {
        return access;
    }

    /**
     * Makes the puts, and then the remaining evictions, which are due even if a put fails.
     *
     * @param value what is put, and the {@code #result} of puts and tags
     * @param result an eviction's {@code #result}
     */
    CompletableFuture<?> finish(@Nullable Object value, @Nullable Object result) {
        if (tagEviction == null && onlyRead(operations)) {
            return DONE;
        }
        List<Due> puts = new ArrayList<>(0);
        CompletableFuture<?> evaluated = DONE.thenRun(() -> addPuts(puts, value));
        CompletableFuture<?> stored = CompletableFuture.allOf(evaluated, send(puts, this::sendLate));
        return CompletableFuture.allOf(stored, evictAfter(stored, value, result), evictedEarly);
    }

    /** Makes only the evictions, for a method that was cut short and may have written already. */
    CompletableFuture<?> abandon(@Nullable Object value, @Nullable Object result) {
        return evictAfter(DONE, value, result);
    }

    private CompletableFuture<?> evictAfter(
            CompletableFuture<?> stored, @Nullable Object value, @Nullable Object result) {
        List<Due> evictions = new ArrayList<>(0);
        CompletableFuture<?> evaluated = DONE.thenRun(() -> addEvictions(evictions, false, result));
        CompletableFuture<?> tagsEvaluated = DONE.thenRun(() -> addTagEvictions(evictions, value));
        return CompletableFuture.allOf(
                evaluated,
                tagsEvaluated,
                stored.handle((done, failure) -> true).thenCompose(ended -> send(evictions, this::sendLate)));
    }

    private void addPuts(List<Due> due, @Nullable Object value) {
        for (Operation operation : operations) {
            if (operation.annotation() instanceof CachePutOperation
                    && operation.applies(value)
                    && operation.allowsStoring(value)) {
                Object key = operation.key(value);
                for (Cache cache : operation.caches()) {
                    add(
                            due,
                            cache,
                            own -> own.putting(
                                    key, value, valueType, operation.tags().apply(value)),
                            failure -> errors.handleCachePutError(failure, cache, key, value));
                }
            }
        }
    }

    private void addEvictions(List<Due> due, boolean beforeInvocation, @Nullable Object result) {
        for (Operation operation : operations) {
            if (operation.annotation() instanceof CacheEvictOperation evict
                    && evict.isBeforeInvocation() == beforeInvocation
                    && operation.applies(result)) {
                Object key = evict.isCacheWide() ? null : operation.key(result);
                for (Cache cache : operation.caches()) {
                    if (key == null) {
                        add(due, cache, SpringCache::clearing, failure -> errors.handleCacheClearError(failure, cache));
                    } else {
                        add(
                                due,
                                cache,
                                own -> own.eviction(key),
                                failure -> errors.handleCacheEvictError(failure, cache, key));
                    }
                }
            }
        }
    }

    private void addTagEvictions(List<Due> due, @Nullable Object result) {
        if (tagEviction != null) {
            // The error handler is told of a cache, and a tag has none.
            tagEviction.forEachTag(
                    result,
                    tag -> due.add(new Due(new Change.Tag(access.caches().node(), tag), failure -> {
                        throw failure;
                    })));
        }
    }

    private static void add(
            List<Due> due, Cache cache, Function<SpringCache, Change> prepare, Consumer<RuntimeException> onFailure) {
        try {
            due.add(new Due(prepare.apply(Objects.requireNonNull(SpringCaches.behind(cache))), onFailure));
        } catch (RuntimeException failure) {
            onFailure.accept(failure);
        }
    }

    private static CompletableFuture<?> send(List<Due> due, Function<Change, CompletableFuture<?>> sender) {
        List<CompletableFuture<?>> all = new ArrayList<>(due.size());
        for (Due each : due) {
            CompletableFuture<?> sent = DONE.thenCompose(now -> sender.apply(each.change))
                    .handle((delivery, failure) -> {
                        if (failure != null) {
                            report(each, failure);
                        }
                        return true;
                    });
            all.add(sent);
        }
        return CompletableFuture.allOf(all.toArray(CompletableFuture<?>[]::new));
    }

    private static void report(Due failed, Throwable wrapper) {
        if (wrapper.getCause() instanceof Error error) {
            throw error;
        }
        failed.onFailure.accept(
                wrapper.getCause() instanceof RuntimeException unchecked
                        ? unchecked
                        : new IllegalStateException(wrapper));
    }

    private CompletableFuture<?> sendLate(Change change) {
        // The method may have committed a transaction of its own, which stands whatever becomes of the caller's.
        return suspensions() == suspensionsBefore ? access.change(change) : access.changeAtOnce(change.inDoubt());
    }

    private int suspensions() {
        Transaction transaction = access.transaction();
        return transaction == null ? 0 : transaction.suspensions();
    }
}
