package io.seawall.testing.simulation;

import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Lease;
import io.seawall.spi.Lifetime;
import io.seawall.spi.Payload;
import io.seawall.spi.StoreClient;
import io.seawall.spi.StoreContext;
import io.seawall.spi.StoreListener;
import java.lang.reflect.Proxy;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** Stores that each take one safeguard away from the engine. */
final class BrokenStores {
    private BrokenStores() {}

    /** A load's value becomes current whatever happened since it began, as with a plain {@code SET}. */
    static StoreClient withoutFence(StoreClient store) {
        return intercept(StoreClient.class, store, Set.of("fill"), (args, original) -> {
            EntryKey key = (EntryKey) args[0];
            long token = (long) args[1];
            store.put(key, token, (Payload) args[2], (Lifetime) args[3], 0);
            store.release(key, token, Lease.Release.UNUSED);
            return store.peek(key);
        });
    }

    /** The store stays right, but all who wait in a flight get its load's value, whenever they came. */
    static StoreClient withoutFlightRule(StoreClient store) {
        return intercept(
                StoreClient.class,
                store,
                Set.of("fill"),
                (args, original) -> ((CompletableFuture<?>) original.call())
                        .thenApply(Entry.class::cast)
                        .thenApply(entry -> entry.value() == null
                                ? entry
                                : new Entry(
                                        entry.value().gen(),
                                        entry.changedAt(),
                                        entry.settledAt(),
                                        entry.value(),
                                        entry.lease())));
    }

    /** The journal never learns that a change failed. */
    static StoreClient withoutDeferral(StoreClient store) {
        return intercept(
                StoreClient.class,
                store,
                Set.of("invalidate", "put", "clear"),
                (args, original) -> ((CompletableFuture<?>) original.call()).exceptionally(failure -> null));
    }

    /** The journal never learns that the store may have lost changes. */
    static StoreClient withoutResending(StoreClient store) {
        return intercept(StoreClient.class, store, Set.of("open"), (args, original) -> {
            StoreContext node = (StoreContext) args[0];
            StoreListener deaf = intercept(
                    StoreListener.class, node.listener(), Set.of("changesMayBeLost"), (none, skipped) -> null);
            store.open(intercept(StoreContext.class, node, Set.of("listener"), (none, skipped) -> deaf));
            return null;
        });
    }

    /** Every node gets a lease of its own. */
    static StoreClient withoutLease(StoreClient store) {
        return intercept(
                StoreClient.class,
                store,
                Set.of("acquire"),
                (args, original) -> ((CompletableFuture<?>) original.call())
                        .thenApply(Entry.class::cast)
                        .thenApply(entry -> new Entry(
                                entry.gen(),
                                entry.changedAt(),
                                entry.settledAt(),
                                entry.value(),
                                new Lease(
                                        Lease.State.HELD,
                                        (long) args[1],
                                        entry.lease().until()))));
    }

    /** A lease that is held is never replaced. */
    static StoreClient withoutTakeover(StoreClient store) {
        return intercept(StoreClient.class, store, Set.of("acquire"), (args, original) -> {
            if (((Lease) args[3]).state() == Lease.State.HELD) {
                args[3] = Lease.FREE;
            }
            return original.call();
        });
    }

    /** A takeover replaces whichever lease is there, also that of the node that took over a moment before. */
    static StoreClient withTakeoverOfAnyLease(StoreClient store) {
        return intercept(StoreClient.class, store, Set.of("acquire"), (args, original) -> {
            EntryKey key = (EntryKey) args[0];
            return ((Lease) args[3]).state() != Lease.State.HELD
                    ? original.call()
                    : store.peek(key)
                            .thenCompose(now -> store.acquire(key, (long) args[1], (long) args[2], now.lease()));
        });
    }

    private interface Replacement {
        Object call(Object[] args, Callable<Object> original) throws Exception;
    }

    private static <T> T intercept(Class<T> type, T real, Set<String> methods, Replacement replacement) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, args) -> methods.contains(method.getName())
                        ? replacement.call(args, () -> method.invoke(real, args))
                        : method.invoke(real, args)));
    }
}
