package io.seawall.spring.internal.redisnames;

import io.seawall.SeawallException;
import io.seawall.spi.EntryKey;
import io.seawall.spi.FleetRegistry;
import io.seawall.spi.Group;
import io.seawall.spi.Lease;
import io.seawall.spi.Scheduler;
import io.seawall.spi.Store;
import io.seawall.spi.StoreClient;
import io.seawall.spi.StoreContext;
import io.seawall.spi.StoreListener;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reaches the entries of any namespace, without being one of their nodes. */
final class OtherFleets implements Scheduler, AutoCloseable {
    private static final int LIMIT = 64;

    private final Store store;
    private final Duration deadline;
    private final ScheduledExecutorService timers;
    private final long startedAt = System.nanoTime();
    private final Map<String, CompletableFuture<StoreClient>> clients = new HashMap<>();
    private boolean closed;

    OtherFleets(Store store, Duration deadline, ScheduledExecutorService timers) {
        this.store = store;
        this.deadline = deadline;
        this.timers = timers;
    }

    /** Invalidates a key, or a scope. The empty scope is the whole cache. */
    CompletableFuture<Void> invalidate(String namespace, String cache, String text, boolean isScope) {
        return clientOf(namespace)
                .thenCompose(client -> isScope
                        ? client.invalidate(new Group(cache, text), 0)
                        : client.invalidate(new EntryKey(cache, text), 0));
    }

    /** Returns whether an entry has a current value or a load under way. In doubt it has. */
    CompletableFuture<Boolean> isLive(Prefix place, String key) {
        return clientOf(place.namespace())
                .thenCompose(client -> client.peek(new EntryKey(place.cache(), key)))
                .thenApply(
                        entry -> entry.currentValue() != null || entry.lease().state() == Lease.State.HELD)
                .exceptionally(failure -> true);
    }

    @Override
    public synchronized void close() {
        closed = true;
        clients.values().forEach(client -> client.thenAccept(StoreClient::close));
        clients.clear();
    }

    @Override
    public long nanoTime() {
        return System.nanoTime() - startedAt;
    }

    @Override
    public Timer schedule(Runnable task, long delayNanos) {
        try {
            Future<?> scheduled = timers.schedule(task, delayNanos, TimeUnit.NANOSECONDS);
            return () -> scheduled.cancel(false);
        } catch (RejectedExecutionException stopped) {
            return () -> {};
        }
    }

    @Override
    public void execute(Runnable task) {
        schedule(task, 0);
    }

    private synchronized CompletableFuture<StoreClient> clientOf(String namespace) {
        if (!clients.containsKey(namespace) && (closed || clients.size() >= LIMIT)) {
            return CompletableFuture.failedFuture(new SeawallException(
                    closed ? "The application has stopped" : "Over " + LIMIT + " namespaces share one cache's prefix"));
        }
        // Opening waits for the connection.
        return clients.computeIfAbsent(
                namespace,
                name -> CompletableFuture.supplyAsync(
                        () -> {
                            StoreClient client = store.newClient();
                            client.open(new Visitor(name, deadline, this));
                            return client;
                        },
                        task -> Commands.threads().newThread(task).start()));
    }

    /** It holds no copies and no leases, so no message concerns it. */
    private record Visitor(String namespace, Duration timeout, Scheduler scheduler)
            implements StoreContext, StoreListener {
        @Override
        public @Nullable String hotStoreUri() {
            return null;
        }

        @Override
        public StoreListener listener() {
            return this;
        }

        @Override
        public void changed(EntryKey key) {}

        @Override
        public void leaseEnded(EntryKey key) {}

        @Override
        public boolean storesValues() {
            return false;
        }

        @Override
        public void groupChanged(Group group) {}

        @Override
        public void registryChanged(List<FleetRegistry.Update> preview) {}

        @Override
        public Runnable changesInDoubt(Predicate<EntryKey> affected) {
            return () -> {};
        }

        @Override
        public void changesMayBeLost(Predicate<EntryKey> affected) {}

        @Override
        public void subscribed(boolean subscribed) {}
    }
}
