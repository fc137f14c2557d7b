package io.seawall.internal;

import io.seawall.CacheSettings;
import io.seawall.CodecException;
import io.seawall.FleetSettings;
import io.seawall.Health;
import io.seawall.SettingsException;
import io.seawall.internal.fleet.BoardWatcher;
import io.seawall.internal.fleet.NodeSettings;
import io.seawall.internal.fleet.Overrides;
import io.seawall.internal.fleet.PlanEditor;
import io.seawall.internal.fleet.PlanFollower;
import io.seawall.internal.hot.HotKeys;
import io.seawall.internal.journal.Journal;
import io.seawall.internal.read.CacheState;
import io.seawall.internal.read.Keys;
import io.seawall.internal.read.Preheater;
import io.seawall.internal.settings.LayeredSettings;
import io.seawall.internal.support.Environment;
import io.seawall.internal.support.Futures;
import io.seawall.internal.support.Text;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Store;
import java.lang.System.Logger.Level;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node's caches by name. It passes settings and pinned keys on to them. Its lock is taken before those of the hot
 * set and the plan's follower, and never under them.
 */
final class Caches {
    private static final System.Logger LOG = System.getLogger("io.seawall");
    private static final int MAX_CACHES = 10_000;

    private final Store store;
    private final Environment environment;
    private final Map<String, CacheState> byName = new ConcurrentHashMap<>();
    private final Map<String, Keys<?>> keysByName = new ConcurrentHashMap<>();
    private final Map<String, List<String>> pinnedTexts = new HashMap<>();
    private final BoardWatcher watcher;
    private final HotKeys hotKeys;
    private final Journal journal;
    private final List<Consumer<String>> listeners = new CopyOnWriteArrayList<>();
    private final PlanFollower follower;
    private volatile NodeSettings settings;
    private volatile @Nullable String liveRefusal;
    private boolean subscribed;
    private boolean closed;

    Caches(Store store, LayeredSettings settings, BoardWatcher watcher, Environment environment) {
        this.store = store;
        this.settings = NodeSettings.of(settings);
        this.watcher = watcher;
        this.environment = environment;
        this.journal = new Journal(
                store,
                environment.scheduler(),
                () -> settings().redisTimeout(),
                key -> tell(key.cache(), cache -> cache.written(key)),
                name -> tell(name, CacheState::allWritten));
        this.hotKeys = new HotKeys(store.tally(), watcher, environment, this::settingsOf, this::heatChanged);
        this.follower = new PlanFollower(environment.scheduler(), this::followPlan);
        watcher.addReader(follower);
    }

    /** Returns the state of the cache with this name, and makes it if it is new. */
    CacheState open(Keys<?> keys) {
        CacheState cache = register(keys);
        pin(cache);
        listeners.forEach(listener -> listener.accept(cache.name()));
        return cache;
    }

    /** Has a cache's pinned keys read and loaded as the first of its builders that brings a loader says. */
    void offerLoader(CacheState cache, Keys<?> keys, Preheater<?, ?> preheater) {
        if (cache.pins().hasLoader()) {
            return;
        }
        synchronized (this) {
            keysByName.put(cache.name(), keys);
            pinnedTexts.remove(cache.name());
        }
        pin(cache);
        cache.pins().loadWith(preheater);
    }

    CacheState named(String name) {
        return Objects.requireNonNull(byName.get(name), name);
    }

    /** Calls the listener with each cache's name, now and whenever one is built; so perhaps more than once. */
    void forEach(Consumer<String> listener) {
        listeners.add(listener);
        byName.keySet().forEach(listener);
    }

    private synchronized CacheState register(Keys<?> keys) {
        String name = keys.cache();
        if (closed) {
            throw new IllegalStateException("This Seawall is closed");
        }
        CacheState known = byName.get(name);
        if (known != null) {
            Class<?> keyType = Objects.requireNonNull(keysByName.get(name)).type();
            // Under a type that leaves the class open, one key would have two texts, and so two entries.
            if (keyType != keys.type() && (isOpen(keyType) || isOpen(keys.type()))) {
                throw new IllegalArgumentException("Cache " + Text.quote(name) + " already has keys of " + keyType
                        + ", not " + keys.type() + "; declare a final class for both, or use another name");
            }
            return known;
        }
        if (byName.size() >= MAX_CACHES) {
            throw new IllegalStateException("A node holds at most " + MAX_CACHES
                    + " caches; put what varies into the key instead of the cache's name");
        }
        CacheState cache = new CacheState(name, settings().forCache(name), store, journal, hotKeys, environment);
        cache.subscribed(subscribed);
        keysByName.put(name, keys);
        byName.put(name, cache);
        return cache;
    }

    Collection<CacheState> all() {
        return byName.values();
    }

    LayeredSettings settings() {
        return settings.inForce();
    }

    Journal journal() {
        return journal;
    }

    /** Returns the reasons why other settings than the intended ones are in force. */
    List<Health.Problem> problems() {
        return Stream.of(liveRefusal, settings.refusal(), follower.trouble())
                .filter(Objects::nonNull)
                .map(why -> new Health.Problem(Health.Kind.SETTINGS_NOT_APPLIED, why))
                .toList();
    }

    HotKeys hotKeys() {
        return hotKeys;
    }

    FleetSettings fleetSettings() {
        return new PlanEditor(watcher, follower, this::check);
    }

    void reconfigure(Map<String, ?> live) {
        try {
            change(current -> current.withLive(live));
            liveRefusal = null;
        } catch (SettingsException refused) {
            liveRefusal = refused.getMessage();
            throw refused;
        }
    }

    /** Returns a future of the end of the writes under way. */
    synchronized CompletableFuture<?> close() {
        closed = true;
        follower.stop();
        return Futures.allEnded(all().stream().map(CacheState::close).toList());
    }

    synchronized void subscribed(boolean subscribed) {
        this.subscribed = subscribed;
        all().forEach(cache -> cache.subscribed(subscribed));
        if (subscribed) {
            // Changes went unheard meanwhile, and the store may have restarted empty.
            environment
                    .scheduler()
                    .execute(() -> all().forEach(cache -> cache.pins().allChanged()));
        }
    }

    private void followPlan() {
        change(current -> {
            Overrides wanted = follower.overrides();
            return wanted.equals(current.wanted()) ? current : current.under(wanted);
        });
    }

    private void change(UnaryOperator<NodeSettings> change) {
        NodeSettings before;
        NodeSettings after;
        synchronized (this) {
            before = settings;
            after = change.apply(before);
            if (after.equals(before)) {
                return;
            }
            settings = after;
            byName.forEach((name, cache) -> cache.reconfigure(after.inForce().forCache(name)));
        }
        all().forEach(this::pin);
        if (after.refusal() != null && !after.refusal().equals(before.refusal())) {
            LOG.log(Level.WARNING, "This node leaves out fleet or campaign settings. " + after.refusal());
        }
    }

    /** Throws if this node would refuse the overrides, or could not pin one of their keys. */
    private void check(Overrides overrides) {
        overrides.over(settings.own());
        keysByName.forEach((cache, keys) -> {
            try {
                overrides.pinsOf(cache).forEach(keys.format()::parse);
            } catch (CodecException unfit) {
                throw new SettingsException("Cache " + Text.quote(cache) + " cannot pin a key. " + unfit.getMessage());
            }
        });
    }

    /** Reading a key runs its constructor, so that is done outside the lock, and again if the list has changed. */
    private void pin(CacheState cache) {
        Keys<?> keys = Objects.requireNonNull(keysByName.get(cache.name()));
        for (List<String> texts = pinsToApply(cache); texts != null; texts = pinsToApply(cache)) {
            Map<EntryKey, String> parsed = cache.pins().parse(texts, keys);
            synchronized (this) {
                if (texts.equals(pinsToApply(cache))) {
                    pinnedTexts.put(cache.name(), texts);
                    hotKeys.pin(cache.name(), parsed.keySet());
                    cache.pins().replace(parsed);
                }
            }
        }
    }

    /** Returns the keys that should be pinned, or null if they are. */
    private synchronized @Nullable List<String> pinsToApply(CacheState cache) {
        List<String> texts = new ArrayList<>(cache.settings().hot().keys());
        texts.addAll(settings.wanted().pinsOf(cache.name()));
        return texts.equals(pinnedTexts.getOrDefault(cache.name(), List.of())) ? null : texts;
    }

    private static boolean isOpen(Class<?> keyType) {
        return !keyType.isEnum() && !Modifier.isFinal(keyType.getModifiers());
    }

    private CacheSettings settingsOf(String name) {
        CacheState cache = byName.get(name);
        return cache != null ? cache.settings() : settings().forCache(name);
    }

    private void heatChanged(EntryKey key, boolean hot) {
        tell(key.cache(), cache -> cache.heatChanged(key, hot));
    }

    /** Passes a notice to the cache of this name, if this node has one. */
    void tell(String name, Consumer<CacheState> notice) {
        CacheState cache = byName.get(name);
        if (cache != null) {
            notice.accept(cache);
        }
    }
}
