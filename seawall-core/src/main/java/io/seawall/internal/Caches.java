package io.seawall.internal;

import io.seawall.CacheSettings;
import io.seawall.CodecException;
import io.seawall.SettingsException;
import io.seawall.internal.fleet.BoardWatcher;
import io.seawall.internal.fleet.Overrides;
import io.seawall.internal.hot.HotKeys;
import io.seawall.internal.read.CacheState;
import io.seawall.internal.read.Keys;
import io.seawall.internal.settings.Layer;
import io.seawall.internal.settings.LayeredSettings;
import io.seawall.internal.support.Environment;
import io.seawall.internal.support.Futures;
import io.seawall.internal.support.Text;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Notices;
import io.seawall.spi.Store;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** A node's caches by name. It passes settings and notices on to them. */
final class Caches implements Notices {
    private static final int MAX_CACHES = 10_000;

    private final Store store;
    private final Environment environment;
    private final Map<String, CacheState> byName = new ConcurrentHashMap<>();
    private final Map<String, Keys<?>> keysByName = new HashMap<>();
    private final BoardWatcher watcher;
    private final HotKeys hotKeys;
    private volatile LayeredSettings settings;
    private Map<String, List<String>> campaignPins = Map.of();
    private boolean subscribed;
    private boolean closed;

    Caches(Store store, LayeredSettings settings, BoardWatcher watcher, Environment environment) {
        this.store = store;
        this.settings = settings;
        this.watcher = watcher;
        this.environment = environment;
        this.hotKeys = new HotKeys(store.tally(), watcher, environment, this::settingsOf, this::heatChanged);
    }

    /** Returns the state of the cache with this name, and makes it if it is new. */
    synchronized CacheState open(Keys<?> keys) {
        String name = keys.cache();
        if (closed) {
            throw new IllegalStateException("This Seawall is closed");
        }
        CacheState known = byName.get(name);
        if (known != null) {
            Class<?> keyType = Objects.requireNonNull(keysByName.get(name)).type();
            if (keyType != keys.type()) {
                throw new IllegalArgumentException("Cache " + Text.quote(name) + " already has keys of " + keyType
                        + ", not " + keys.type() + "; give one of the two another name");
            }
            return known;
        }
        if (byName.size() >= MAX_CACHES) {
            throw new IllegalStateException("A node holds at most " + MAX_CACHES
                    + " caches; put what varies into the key instead of the cache's name");
        }
        CacheState cache = new CacheState(name, settings.forCache(name), store, hotKeys, environment);
        cache.subscribed(subscribed);
        keysByName.put(name, keys);
        byName.put(name, cache);
        pin(cache);
        return cache;
    }

    Collection<CacheState> all() {
        return byName.values();
    }

    LayeredSettings settings() {
        return settings;
    }

    HotKeys hotKeys() {
        return hotKeys;
    }

    synchronized void reconfigure(Map<String, ?> live) {
        apply(settings.with(Layer.LIVE, live));
    }

    synchronized void override(Overrides overrides) {
        LayeredSettings result = overrides.over(settings);
        campaignPins = overrides.pins();
        apply(result);
    }

    /** Throws if this node would refuse the overrides, or could not pin one of their keys. */
    synchronized void check(Overrides overrides) {
        overrides.over(settings);
        overrides.pins().forEach((cache, texts) -> {
            Keys<?> keys = keysByName.get(cache);
            try {
                if (keys != null) {
                    texts.forEach(keys.format()::parse);
                }
            } catch (CodecException unfit) {
                throw new SettingsException("Cache " + Text.quote(cache) + " cannot pin a key. " + unfit.getMessage());
            }
        });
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
    public void boardChanged() {
        watcher.refresh();
    }

    @Override
    public synchronized void subscribed(boolean subscribed) {
        this.subscribed = subscribed;
        all().forEach(cache -> cache.subscribed(subscribed));
    }

    private void apply(LayeredSettings result) {
        settings = result;
        byName.forEach((name, cache) -> {
            cache.reconfigure(result.forCache(name));
            pin(cache);
        });
    }

    private void pin(CacheState cache) {
        List<String> texts = new ArrayList<>(cache.settings().hot().keys());
        texts.addAll(campaignPins.getOrDefault(cache.name(), List.of()));
        hotKeys.pin(cache.name(), cache.pins().replace(texts, Objects.requireNonNull(keysByName.get(cache.name()))));
    }

    private CacheSettings settingsOf(String name) {
        CacheState cache = byName.get(name);
        return cache != null ? cache.settings() : settings.forCache(name);
    }

    private void heatChanged(EntryKey key, boolean hot) {
        tell(key.cache(), cache -> cache.heatChanged(key, hot));
    }

    private void tell(String name, Consumer<CacheState> notice) {
        CacheState cache = byName.get(name);
        if (cache != null) {
            notice.accept(cache);
        }
    }
}
