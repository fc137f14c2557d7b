package io.seawall.benchmarks.sizing;

import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import io.seawall.spi.EntryReader;
import io.seawall.spi.Scheduler;
import io.seawall.spi.StoreClient;
import io.seawall.spi.StoreContext;
import io.seawall.spi.StoreListener;
import io.seawall.spi.Tracker;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Makes one node's in-memory store send what a Redis with client tracking would: one push about a key that the node has
 * watched, and nothing about other keys. It serves to count traffic on one thread, and leaves out tags and own writes.
 */
final class TrackingModel implements EntryReader {
    private final StoreClient store;
    private final Tracker<EntryKey> tracker;
    private final Set<EntryKey> tracked = new HashSet<>();

    private TrackingModel(StoreClient store, Scheduler clock, Runnable onHeartbeat) {
        this.store = store;
        this.tracker = new Tracker<>(clock, () -> CompletableFuture.runAsync(onHeartbeat, Runnable::run));
    }

    static StoreClient around(StoreClient store, Scheduler clock, Runnable onHeartbeat) {
        TrackingModel model = new TrackingModel(store, clock, onHeartbeat);
        return proxy(StoreClient.class, (proxy, method, args) -> switch (method.getName()) {
            case "watching" -> model;
            case "open" -> method.invoke(store, model.withPushes((StoreContext) args[0]));
            default -> method.invoke(store, args);
        });
    }

    @Override
    public CompletableFuture<Entry> read(EntryKey key) {
        return store.read(key).thenApply(entry -> watched(key, entry));
    }

    @Override
    public List<CompletableFuture<Entry>> readAll(List<EntryKey> keys) {
        return keys.stream().map(this::read).toList();
    }

    @Override
    public CompletableFuture<Entry> peek(EntryKey key) {
        return store.peek(key).thenApply(entry -> watched(key, entry));
    }

    private Entry watched(EntryKey key, Entry entry) {
        tracked.add(key);
        return entry.watchedBy(tracker.watch(key));
    }

    private StoreContext withPushes(StoreContext context) {
        StoreListener listener = proxy(StoreListener.class, (proxy, method, args) -> {
            if (args == null || !(args[0] instanceof EntryKey key)) {
                return method.invoke(context.listener(), args);
            }
            if (tracked.remove(key)) {
                tracker.touch(key);
                context.listener().touched(key);
            }
            return null;
        });
        return proxy(
                StoreContext.class,
                (proxy, method, args) -> method.getName().equals("listener") ? listener : method.invoke(context, args));
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
