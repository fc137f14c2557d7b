package io.seawall.spring.internal.annotations;

import io.seawall.CodecException;
import io.seawall.spring.internal.caching.Access;
import io.seawall.spring.internal.caching.Loading;
import io.seawall.spring.internal.caching.SpringCache;
import io.seawall.spring.internal.caching.View;
import io.seawall.spring.internal.transactions.Change;
import io.seawall.spring.internal.transactions.Transaction;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheErrorHandler;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CachePutOperation;
import org.springframework.cache.interceptor.CacheableOperation;

/**
 * One call of an annotated method, in Spring's order: early evictions, the cached value or the method, puts, late
 * evictions. The difference is that the method runs as the loader of its caches, under their leases.
 */
final class CachedCall {
    private final List<Operation> operations;
    private final Type valueType;
    private final Access access;
    private final CacheErrorHandler errors;
    private final Invoker invoker;
    private final int suspensionsBefore;

    /** Runs the method, anew each time, as the loader of these keys, and gives its value. */
    interface Invoker extends Function<@Nullable Loading, CompletableFuture<@Nullable Object>> {}

    /** Where a {@code @Cacheable} looks. */
    private record Place(Operation operation, View view, String key) {
        List<String> name() {
            return List.of(view.cache().name(), key);
        }
    }

    CachedCall(List<Operation> operations, Type valueType, Access access, CacheErrorHandler errors, Invoker invoker) {
        this.operations = operations;
        this.valueType = valueType;
        this.access = access;
        this.errors = errors;
        this.invoker = invoker;
        this.suspensionsBefore = suspensions();
    }

    CompletableFuture<@Nullable Object> run() {
        if (operations.size() == 1 && operations.get(0).annotation() instanceof CacheableOperation) {
            return value();
        }
        return evictEarly().thenCompose(evicted -> valueAndChanges());
    }

    /** As {@link #run}, but the method does not wait for early evictions, and so starts on the caller's thread. */
    CompletableFuture<@Nullable Object> runAtOnce() {
        CompletableFuture<?> evicted = evictEarly();
        CompletableFuture<@Nullable Object> result = valueAndChanges();
        return evicted.thenCompose(done -> result);
    }

    CompletableFuture<?> evictEarly() {
        return evict(true, null);
    }

    CompletableFuture<?> finish(@Nullable Object result) {
        // The evictions are due even if a put fails.
        CompletableFuture<?> stored = CompletableFuture.completedFuture(result).thenCompose(this::put);
        return stored.handle((done, failure) -> true).thenCompose(ended -> both(stored, evict(false, result)));
    }

    private CompletableFuture<@Nullable Object> valueAndChanges() {
        return value().thenCompose(result -> finish(result).thenApply(done -> result));
    }

    private CompletableFuture<@Nullable Object> value() {
        List<Place> places = places();
        if (places.isEmpty()) {
            return invoker.apply(access.enclosing());
        }
        for (Operation operation : operations) {
            if (operation.annotation() instanceof CachePutOperation && operation.mayApply()) {
                return invokeUnderLeases(sorted(places), 0);
            }
        }
        return places.size() == 1 ? get(places.get(0), () -> invoke(places)) : firstHit(places, 0);
    }

    private CompletableFuture<@Nullable Object> invoke(List<Place> places) {
        Loading keys = access.enclosing();
        for (Place place : places) {
            keys = new Loading(place.view.cache().name(), place.key, keys);
        }
        Loading all = keys;
        return access.caches().within(all, () -> invoker.apply(all));
    }

    private List<Place> places() {
        List<Place> places = new ArrayList<>(1);
        for (Operation operation : operations) {
            if (operation.annotation() instanceof CacheableOperation && operation.applies(null)) {
                Object key = operation.key(null);
                for (Cache cache : operation.caches()) {
                    SpringCache own = (SpringCache) cache;
                    try {
                        places.add(new Place(operation, own.view(valueType), own.textOf(key)));
                    } catch (CodecException noText) {
                        errors.handleCacheGetError(noText, cache, key);
                    }
                }
            }
        }
        return places;
    }

    /** As in Spring, a hit in any cache is the answer, and fills no other. */
    private CompletableFuture<@Nullable Object> firstHit(List<Place> places, int index) {
        if (index == places.size()) {
            List<Place> nested = sorted(places);
            return get(nested.get(0), () -> invokeUnderLeases(nested, 1));
        }
        Place place = places.get(index);
        // A read, not the peeked value, so that a hot key is still reloaded early.
        return access.peek(place.view, place.key)
                .thenCompose(found -> found == Access.ABSENT
                        ? firstHit(places, index + 1)
                        : get(place, () -> invoke(List.of(place))));
    }

    /** Runs the method once, inside a read of each place from this one on, so that each that misses is fenced. */
    private CompletableFuture<@Nullable Object> invokeUnderLeases(List<Place> places, int index) {
        if (index == places.size()) {
            return invoke(places);
        }
        AtomicReference<@Nullable CompletableFuture<@Nullable Object>> own = new AtomicReference<>();
        Supplier<CompletableFuture<@Nullable Object>> inner = () -> {
            CompletableFuture<@Nullable Object> result = invokeUnderLeases(places, index + 1);
            own.set(result);
            return result;
        };
        return get(places.get(index), inner).thenCompose(value -> {
            CompletableFuture<@Nullable Object> result = own.get();
            return result != null ? result : invokeUnderLeases(places, index + 1);
        });
    }

    /** Every caller takes leases in one order, so no two wait for each other. */
    private static List<Place> sorted(List<Place> places) {
        List<Place> distinct = new ArrayList<>();
        for (Place place : places) {
            if (distinct.stream().noneMatch(other -> other.name().equals(place.name()))) {
                distinct.add(place);
            }
        }
        distinct.sort(
                Comparator.comparing((Place place) -> place.view.cache().name()).thenComparing(Place::key));
        return distinct;
    }

    private CompletableFuture<@Nullable Object> get(Place place, Supplier<CompletableFuture<@Nullable Object>> loader) {
        return access.get(place.view, place.key, loader, place.operation::allowsStoring);
    }

    private CompletableFuture<?> put(@Nullable Object result) {
        CompletableFuture<?> done = CompletableFuture.completedFuture(true);
        for (Operation operation : operations) {
            if (operation.annotation() instanceof CachePutOperation
                    && operation.applies(result)
                    && operation.allowsStoring(result)) {
                Object key = operation.key(result);
                for (Cache cache : operation.caches()) {
                    SpringCache own = (SpringCache) cache;
                    done = both(
                            done,
                            send(
                                    () -> own.view(valueType).put(own.textOf(key), result),
                                    false,
                                    failure -> errors.handleCachePutError(failure, cache, key, result)));
                }
            }
        }
        return done;
    }

    private CompletableFuture<?> evict(boolean early, @Nullable Object result) {
        CompletableFuture<?> done = CompletableFuture.completedFuture(true);
        for (Operation operation : operations) {
            if (operation.annotation() instanceof CacheEvictOperation evict
                    && evict.isBeforeInvocation() == early
                    && operation.applies(result)) {
                Object key = evict.isCacheWide() ? null : operation.key(result);
                for (Cache cache : operation.caches()) {
                    SpringCache own = (SpringCache) cache;
                    done = both(
                            done,
                            key == null
                                    ? send(
                                            own::clearing,
                                            early,
                                            failure -> errors.handleCacheClearError(failure, cache))
                                    : send(
                                            () -> own.eviction(key),
                                            early,
                                            failure -> errors.handleCacheEvictError(failure, cache, key)));
                }
            }
        }
        return done;
    }

    private CompletableFuture<?> send(Supplier<Change> change, boolean early, Consumer<RuntimeException> onFailure) {
        return CompletableFuture.completedFuture(early)
                .thenCompose(atOnce -> send(change.get(), atOnce))
                .handle((sent, failure) -> {
                    if (failure != null) {
                        if (failure.getCause() instanceof Error error) {
                            throw error;
                        }
                        onFailure.accept(
                                failure.getCause() instanceof RuntimeException unchecked
                                        ? unchecked
                                        : new IllegalStateException(failure));
                    }
                    return true;
                });
    }

    private CompletableFuture<?> send(Change change, boolean early) {
        if (early) {
            return access.changeAtOnce(change);
        }
        // The method may have committed a transaction of its own, which stands whatever becomes of the caller's.
        return suspensions() == suspensionsBefore ? access.change(change) : access.changeAtOnce(change.inDoubt());
    }

    private int suspensions() {
        Transaction transaction = access.transaction();
        return transaction == null ? 0 : transaction.suspensions();
    }

    private static CompletableFuture<?> both(CompletableFuture<?> one, CompletableFuture<?> other) {
        return CompletableFuture.allOf(one, other);
    }
}
