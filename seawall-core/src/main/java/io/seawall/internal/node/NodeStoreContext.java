package io.seawall.internal.node;

import io.seawall.internal.fleet.LiveSettings;
import io.seawall.internal.fleet.RegistryWatcher;
import io.seawall.internal.hot.HotKeys;
import io.seawall.internal.journal.Journal;
import io.seawall.spi.EntryKey;
import io.seawall.spi.FleetRegistry;
import io.seawall.spi.Group;
import io.seawall.spi.Scheduler;
import io.seawall.spi.StoreContext;
import io.seawall.spi.StoreListener;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The node as its store sees it: the settings that the store needs, and where each of its messages goes. */
record NodeStoreContext(
        LiveSettings settings,
        CacheRegistry caches,
        Journal journal,
        HotKeys hotKeys,
        RegistryWatcher watcher,
        Scheduler scheduler,
        boolean storesValues)
        implements StoreContext, StoreListener {

    @Override
    public String namespace() {
        return Objects.requireNonNullElse(settings.inForce().namespace(), "default");
    }

    @Override
    public Duration timeout() {
        return settings.redisTimeout();
    }

    @Override
    public @Nullable String hotStoreUri() {
        return settings.inForce().hotStoreUri();
    }

    @Override
    public StoreListener listener() {
        return this;
    }

    @Override
    public void changed(EntryKey key) {
        caches.ifPresent(key.cache(), cache -> cache.changed(key));
    }

    @Override
    public void leaseEnded(EntryKey key) {
        caches.ifPresent(key.cache(), cache -> cache.leaseEnded(key));
    }

    @Override
    public void touched(EntryKey key) {
        caches.ifPresent(key.cache(), cache -> cache.touched(key));
    }

    @Override
    public void watchesEnded() {
        caches.watchAgain();
    }

    @Override
    public void groupChanged(Group group) {
        caches.changed(group);
    }

    @Override
    public void registryChanged(List<FleetRegistry.Update> preview) {
        if (!hotKeys.applyPreview(preview)) {
            watcher.refresh();
        }
    }

    @Override
    public Runnable changesInDoubt(Predicate<EntryKey> affected) {
        return journal.doubt(affected);
    }

    @Override
    public void changesMayBeLost(Predicate<EntryKey> affected) {
        journal.resendRecent(affected);
        caches.all().forEach(NamedCache::forgetGenerations);
    }

    @Override
    public void subscribed(boolean subscribed) {
        caches.subscribed(subscribed);
    }
}
