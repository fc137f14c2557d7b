package io.seawall.testing.store;

import io.seawall.spi.EntryKey;
import io.seawall.spi.FleetRegistry;
import io.seawall.spi.Group;
import io.seawall.spi.Scheduler;
import io.seawall.spi.StoreClient;
import io.seawall.spi.StoreContext;
import io.seawall.spi.StoreListener;
import io.seawall.testing.fixture.Patience;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Takes a node's place: it owns a store client, and records the Pub/Sub messages that arrive. */
public final class Peer implements StoreContext, StoreListener {
    public final StoreClient store;
    public final List<Heard> heard = new CopyOnWriteArrayList<>();
    public volatile boolean subscribed;
    public volatile Duration timeout = Patience.LIMIT;

    private final String namespace;
    private final Scheduler clock;

    public Peer(StoreClient store, String namespace, Scheduler clock) {
        this.store = store;
        this.namespace = namespace;
        this.clock = clock;
    }

    public record Heard(String kind, Object subject) {
        public static Heard changed(EntryKey key) {
            return new Heard("changed", key);
        }

        public static Heard leaseEnded(EntryKey key) {
            return new Heard("leaseEnded", key);
        }

        public static Heard changed(Group group) {
            return new Heard("changed", group);
        }
    }

    /** Sees that the key's next change is heard, also on a store that speaks only of what is watched. */
    public void listenTo(EntryKey key) {
        Optional.ofNullable(store.watching())
                .ifPresent(watching -> watching.peek(key).join());
    }

    @Override
    public String namespace() {
        return namespace;
    }

    @Override
    public Duration timeout() {
        return timeout;
    }

    @Override
    public Scheduler scheduler() {
        return clock;
    }

    @Override
    public StoreListener listener() {
        return this;
    }

    @Override
    public void changed(EntryKey key) {
        heard.add(Heard.changed(key));
    }

    @Override
    public void touched(EntryKey key) {
        changed(key);
    }

    @Override
    public void leaseEnded(EntryKey key) {
        heard.add(Heard.leaseEnded(key));
    }

    @Override
    public void groupChanged(Group group) {
        heard.add(Heard.changed(group));
    }

    @Override
    public void registryChanged(List<FleetRegistry.Update> preview) {
        heard.add(new Heard("registryChanged", ""));
    }

    @Override
    public @Nullable String hotStoreUri() {
        return null;
    }

    @Override
    public Runnable changesInDoubt(Predicate<EntryKey> affected) {
        return () -> {};
    }

    @Override
    public void changesMayBeLost(Predicate<EntryKey> affected) {}

    @Override
    public void subscribed(boolean subscribed) {
        this.subscribed = subscribed;
    }
}
