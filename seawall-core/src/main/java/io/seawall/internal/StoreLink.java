package io.seawall.internal;

import io.seawall.internal.fleet.BoardWatcher;
import io.seawall.internal.read.CacheState;
import io.seawall.spi.Board;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Notices;
import io.seawall.spi.Scheduler;
import io.seawall.spi.StoreContext;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The node as its store sees it: the settings that the store needs, and where each of its notices goes. */
final class StoreLink implements StoreContext, Notices {
    private final Caches caches;
    private final BoardWatcher watcher;
    private final Scheduler scheduler;

    StoreLink(Caches caches, BoardWatcher watcher, Scheduler scheduler) {
        this.caches = caches;
        this.watcher = watcher;
        this.scheduler = scheduler;
    }

    @Override
    public String namespace() {
        return Objects.requireNonNullElse(caches.settings().namespace(), "default");
    }

    @Override
    public Duration timeout() {
        return caches.settings().redisTimeout();
    }

    @Override
    public @Nullable String hotStoreUri() {
        return caches.settings().hotStoreUri();
    }

    @Override
    public Scheduler scheduler() {
        return scheduler;
    }

    @Override
    public Notices notices() {
        return this;
    }

    @Override
    public void changed(EntryKey key) {
        caches.tell(key.cache(), cache -> cache.changed(key));
    }

    @Override
    public void leaseEnded(EntryKey key) {
        caches.tell(key.cache(), cache -> cache.wake(key));
    }

    @Override
    public void cleared(String cache) {
        caches.tell(cache, CacheState::cleared);
    }

    @Override
    public void boardChanged(List<Board.Draft> headlines) {
        caches.hotKeys().hear(headlines);
        watcher.refresh();
    }

    @Override
    public void changesInDoubt(Predicate<EntryKey> affected) {
        caches.journal().resendRecent(affected);
        caches.all().forEach(CacheState::forgetGenerations);
    }

    @Override
    public void subscribed(boolean subscribed) {
        caches.subscribed(subscribed);
    }
}
