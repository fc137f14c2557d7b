package io.seawall.spring.internal.annotations;

import io.seawall.spring.internal.caching.Access;
import io.seawall.spring.internal.caching.Loading;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gets the value of one call from the caches that its {@code @Cacheable} annotations name, or else from the method.
 * Unlike in Spring, the method runs as the loader of those caches, under their leases.
 *
 * @param lookups at least one
 * @param mustInvoke whether a {@code @CachePut} needs the method to run even after a hit
 */
record CachedRead(List<Lookup> lookups, boolean mustInvoke, Access access, Invoker invoker) {
    /** Callers take leases in one order, so no two wait for each other. Only the first cache's filter can answer. */
    private static final Comparator<Lookup> LEASE_ORDER = Comparator.comparing(
                    (Lookup lookup) -> !lookup.slot().cache().hasFilter())
            .thenComparing(lookup -> lookup.slot().cacheName())
            .thenComparing(lookup -> lookup.slot().text());

    /** Runs the method, anew each time, as the loader of these keys, and gives its value. */
    interface Invoker extends Function<@Nullable Loading, CompletableFuture<@Nullable Object>> {}

    CompletableFuture<@Nullable Object> value() {
        Lookup first = lookups.get(0);
        if (lookups.size() == 1) {
            return mustInvoke ? invokeUnderLeases(lookups, 0) : first.get(access, this::invoke);
        }
        if (access.blocking()) {
            return firstHit(0);
        }
        // Spring asks only the first cache for an asynchronous result, and overwrites the others after a miss.
        List<Lookup> others = inLeaseOrder(lookups);
        others.removeIf(other -> LEASE_ORDER.compare(other, first) == 0);
        Supplier<CompletableFuture<@Nullable Object>> loader =
                () -> empty(others).thenCompose(emptied -> invokeUnderLeases(others, 0));
        return mustInvoke ? fillOrElse(first, loader, this::invoke) : first.get(access, loader);
    }

    /** As in Spring, a hit in any cache is the answer, and fills no other. */
    private CompletableFuture<@Nullable Object> firstHit(int index) {
        if (index == lookups.size()) {
            List<Lookup> nested = inLeaseOrder(lookups);
            return mustInvoke
                    ? invokeUnderLeases(nested, 0)
                    : nested.get(0).get(access, () -> invokeUnderLeases(nested, 1));
        }
        Lookup lookup = lookups.get(index);
        return access.peek(lookup.slot()).thenCompose(found -> {
            if (found == Access.ABSENT) {
                return firstHit(index + 1);
            }
            // A read, not the peeked value, so that a hot key is still reloaded early.
            return mustInvoke ? invoke() : lookup.get(access, this::invoke);
        });
    }

    /** Runs the method once, inside a read of each cache from this one on, so that each that misses is fenced. */
    private CompletableFuture<@Nullable Object> invokeUnderLeases(List<Lookup> nested, int index) {
        if (index == nested.size()) {
            return invoke();
        }
        Supplier<CompletableFuture<@Nullable Object>> inner = () -> invokeUnderLeases(nested, index + 1);
        return fillOrElse(nested.get(index), inner, inner);
    }

    /** Returns the loader's result if this read ran it, and never a cached value. */
    private CompletableFuture<@Nullable Object> fillOrElse(
            Lookup lookup,
            Supplier<CompletableFuture<@Nullable Object>> loader,
            Supplier<CompletableFuture<@Nullable Object>> afterHit) {
        AtomicReference<@Nullable CompletableFuture<@Nullable Object>> own = new AtomicReference<>();
        return lookup.fill(access, () -> {
                    CompletableFuture<@Nullable Object> result = loader.get();
                    own.set(result);
                    return result;
                })
                .thenCompose(value -> {
                    CompletableFuture<@Nullable Object> result = own.get();
                    return result != null ? result : afterHit.get();
                });
    }

    private CompletableFuture<?> empty(List<Lookup> overwritten) {
        return CompletableFuture.allOf(overwritten.stream()
                .map(lookup -> access.peek(lookup.slot())
                        .thenCompose(found -> found == Access.ABSENT
                                ? CompletableFuture.completedFuture(true)
                                : lookup.slot().eviction().send().thenApply(sent -> true)))
                .toArray(CompletableFuture<?>[]::new));
    }

    private CompletableFuture<@Nullable Object> invoke() {
        Loading keys = access.enclosing();
        for (Lookup lookup : lookups) {
            keys = new Loading(lookup.slot().cacheName(), lookup.slot().text(), keys);
        }
        Loading all = keys;
        return access.caches().within(all, () -> invoker.apply(all));
    }

    private static List<Lookup> inLeaseOrder(List<Lookup> lookups) {
        Set<Lookup> distinct = new TreeSet<>(LEASE_ORDER);
        distinct.addAll(lookups);
        return new ArrayList<>(distinct);
    }
}
