package io.seawall.internal;

import io.seawall.internal.read.CacheState;
import io.seawall.internal.settings.Layer;
import io.seawall.internal.settings.LayeredSettings;
import io.seawall.internal.support.Environment;
import io.seawall.internal.support.Futures;
import io.seawall.internal.support.Text;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Notices;
import io.seawall.spi.Store;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** A node's caches by name. It passes settings and notices on to them. */
final class Caches implements Notices {
    private static final int MAX_CACHES = 10_000;

    private final Store store;
    private final Environment environment;
    private final Map<String, CacheState> byName = new ConcurrentHashMap<>();
    private final Map<String, Class<?>> keyTypes = new HashMap<>();
    private volatile LayeredSettings settings;
    private boolean subscribed;
    private boolean closed;

    Caches(Store store, LayeredSettings settings, Environment environment) {
        this.store = store;
        this.settings = settings;
        this.environment = environment;
    }

    /** Returns the state of the cache with this name, and makes it if it is new. */
    synchronized CacheState open(String name, Class<?> keyType) {
        if (closed) {
            throw new IllegalStateException("This Seawall is closed");
        }
        CacheState known = byName.get(name);
        if (known != null) {
            if (keyTypes.get(name) != keyType) {
                throw new IllegalArgumentException("Cache " + Text.quote(name) + " already has keys of "
                        + keyTypes.get(name) + ", not " + keyType + "; give one of the two another name");
            }
            return known;
        }
        if (byName.size() >= MAX_CACHES) {
            throw new IllegalStateException("A node holds at most " + MAX_CACHES
                    + " caches; put what varies into the key instead of the cache's name");
        }
        CacheState cache = new CacheState(name, settings.forCache(name), store, environment);
        cache.subscribed(subscribed);
        keyTypes.put(name, keyType);
        byName.put(name, cache);
        return cache;
    }

    Collection<CacheState> all() {
        return byName.values();
    }

    LayeredSettings settings() {
        return settings;
    }

    synchronized void reconfigure(Layer layer, Map<String, ?> replacement) {
        settings = settings.with(layer, replacement);
        byName.forEach((name, cache) -> cache.reconfigure(settings.forCache(name)));
    }

    /** Returns a future of the end of the writes under way. */
    synchronized CompletableFuture<?> close() {
        closed = true;
        return Futures.allEnded(all().stream().map(CacheState::close).toList());
    }

    @Override
    public void changed(EntryKey key) {
        tell(key.cache(), cache -> cache.changed(key));
    }

    @Override
    public void leaseEnded(EntryKey key) {
        tell(key.cache(), cache -> cache.wake(key));
    }

    @Override
    public void cleared(String cache) {
        tell(cache, CacheState::cleared);
    }

    @Override
    public synchronized void subscribed(boolean subscribed) {
        this.subscribed = subscribed;
        all().forEach(cache -> cache.subscribed(subscribed));
    }

    private void tell(String name, Consumer<CacheState> notice) {
        CacheState cache = byName.get(name);
        if (cache != null) {
            notice.accept(cache);
        }
    }
}
