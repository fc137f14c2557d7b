package io.seawall.spring.internal.annotations;

import io.seawall.spring.internal.caching.Access;
import io.seawall.spring.internal.caching.SpringCache;
import io.seawall.spring.internal.caching.View;
import io.seawall.spring.internal.transactions.Change;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CachePutOperation;
import org.springframework.cache.interceptor.CacheableOperation;

/**
 * One call of an annotated method, in Spring's order: early evictions, the cached value or the method, puts, late
 * evictions. The difference is that the method runs as the loader of its caches, under their leases.
 *
 * @param method runs the method, anew each time, and gives its value
 */
record CachedCall(
        List<Operation> operations,
        Type valueType,
        Access access,
        Supplier<CompletableFuture<@Nullable Object>> method) {

    /** Where a {@code @Cacheable} looks. */
    private record Place(Operation operation, View view, String key) {
        List<String> name() {
            return List.of(view.cache().name(), key);
        }
    }

    CompletableFuture<@Nullable Object> run() {
        if (operations.size() == 1 && operations.get(0).annotation() instanceof CacheableOperation) {
            return value();
        }
        return evictEarly()
                .thenCompose(evicted -> value())
                .thenCompose(result -> finish(result).thenApply(done -> result));
    }

    CompletableFuture<?> evictEarly() {
        return evict(true, null);
    }

    CompletableFuture<?> finish(@Nullable Object result) {
        return put(result).thenCompose(stored -> evict(false, result));
    }

    private CompletableFuture<@Nullable Object> value() {
        List<Place> places = places();
        if (places.isEmpty()) {
            return method.get();
        }
        for (Operation operation : operations) {
            if (operation.annotation() instanceof CachePutOperation && operation.mayApply()) {
                return invokeUnderLeases(sorted(places), 0);
            }
        }
        return places.size() == 1 ? get(places.get(0), method) : firstHit(places, 0);
    }

    private List<Place> places() {
        List<Place> places = new ArrayList<>(1);
        for (Operation operation : operations) {
            if (operation.annotation() instanceof CacheableOperation && operation.applies(null)) {
                Object key = operation.key(null);
                for (Cache cache : operation.caches()) {
                    SpringCache own = (SpringCache) cache;
                    places.add(new Place(operation, own.view(valueType), own.textOf(key)));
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
                .thenCompose(found -> found == Access.ABSENT ? firstHit(places, index + 1) : get(place, method));
    }

    /** Runs the method once, inside a read of each place from this one on, so that each that misses is fenced. */
    private CompletableFuture<@Nullable Object> invokeUnderLeases(List<Place> places, int index) {
        if (index == places.size()) {
            return method.get();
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
                    Change put = own.view(valueType).put(own.textOf(key), result);
                    done = done.thenCompose(previous -> access.change(put));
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
                for (Cache cache : operation.caches()) {
                    SpringCache own = (SpringCache) cache;
                    Change change = evict.isCacheWide() ? own.clearing() : own.eviction(operation.key(result));
                    done = done.thenCompose(previous -> send(change, early));
                }
            }
        }
        return done;
    }

    private CompletableFuture<?> send(Change change, boolean atOnce) {
        return atOnce ? access.changeAtOnce(change) : access.change(change);
    }
}
