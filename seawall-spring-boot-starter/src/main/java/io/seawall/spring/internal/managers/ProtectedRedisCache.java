package io.seawall.spring.internal.managers;

import io.seawall.spring.internal.caching.CacheSetup;
import io.seawall.spring.internal.caching.ChangeMirror;
import io.seawall.spring.internal.caching.ProtectedCache;
import io.seawall.spring.internal.caching.SpringCache;
import io.seawall.spring.internal.caching.SpringCaches;
import io.seawall.spring.internal.redisnames.Prefix;
import io.seawall.spring.internal.redisnames.RedisNames;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.cache.CacheStatistics;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.data.redis.cache.RedisCacheWriter;

/** A manager's {@link RedisCache}, with its name and configuration, whose entries Seawall holds. */
final class ProtectedRedisCache extends RedisCache implements ProtectedCache {
    /** A prefix may be made from anything, such as the user's name. */
    private static final int MAX_PREFIXES = 10_000;

    private final RedisManager manager;
    private final String requestedName;
    private final KeyPrefixes prefixes;
    private final @Nullable RedisNames names;
    private final Map<String, Prefix> usedPrefixes = new ConcurrentHashMap<>();
    private final Statistics statistics;
    private volatile @Nullable Protection protection;

    private record Protection(SpringCache cache, CacheSetup setup) {}

    /** Takes null for the names if no deletes are to be mirrored. */
    ProtectedRedisCache(
            RedisManager manager,
            String requestedName,
            RedisCache original,
            RedisCacheWriter writer,
            @Nullable RedisNames names) {
        super(original.getName(), writer, original.getCacheConfiguration());
        this.manager = manager;
        this.requestedName = requestedName;
        this.names = names;
        this.prefixes = manager.setups().prefixesOf(original.getName(), original.getCacheConfiguration());
        this.statistics = new Statistics(
                original.getName(), () -> protection().getNativeCache().stats());
    }

    @Override
    public SpringCache protection() {
        return made().cache;
    }

    @Override
    public @Nullable ValueWrapper get(Object key) {
        return protection().get(key);
    }

    @Override
    public <T> @Nullable T get(Object key, @Nullable Class<T> type) {
        return protection().get(key, type);
    }

    @Override
    public <T> @Nullable T get(Object key, Callable<T> valueLoader) {
        return protection().get(key, valueLoader);
    }

    @Override
    public CompletableFuture<ValueWrapper> retrieve(Object key) {
        return protection().retrieve(key);
    }

    @Override
    public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> valueLoader) {
        return protection().retrieve(key, valueLoader);
    }

    @Override
    public void put(Object key, @Nullable Object value) {
        protection().put(key, value);
    }

    @Override
    public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
        return protection().putIfAbsent(key, value);
    }

    @Override
    public void evict(Object key) {
        protection().evict(key);
    }

    @Override
    public boolean evictIfPresent(Object key) {
        return protection().evictIfPresent(key);
    }

    @Override
    public void clear() {
        protection().clear();
    }

    /** Its writer evicts the names that match. Where it cannot tell all of them, this clears more. */
    @Override
    public void clear(String keyPattern) {
        if (names == null || keyPattern.equals("*") || currentPrefix().text().isEmpty()) {
            clear();
        } else {
            super.clear(keyPattern);
        }
    }

    @Override
    public boolean invalidate() {
        return protection().invalidate();
    }

    @Override
    public CacheStatistics getStatistics() {
        return statistics.snapshot();
    }

    @Override
    public void clearStatistics() {
        statistics.reset();
    }

    /** Made at first use, when the annotations have usually been read. It takes no lock, since it may create beans. */
    private Protection made() {
        Protection known = protection;
        if (known == null) {
            boolean computed = prefixes.isComputed();
            Supplier<String> keyPrefix =
                    prefixes.onceIfFixed(() -> currentPrefix().keyPrefix());
            SpringCaches caches = manager.caches();
            CacheSetup setup = manager.setups()
                    .of(
                            caches.node().admin(),
                            manager.namingOf(requestedName, getName(), computed),
                            getCacheConfiguration(),
                            keyPrefix,
                            new Mirror());
            known = new Protection(caches.create(getName(), setup), setup);
            protection = known;
        }
        return known;
    }

    /** Makes a caller's prefix known before anything is stored under it. */
    private Prefix currentPrefix() {
        String text = prefixes.redisPrefix();
        Prefix prefix = usedPrefixes.get(text);
        if (prefix == null) {
            prefix = new Prefix(text, manager.namespace(), getName(), prefixes.keyPrefix(text));
            if (usedPrefixes.size() < MAX_PREFIXES) {
                if (names != null) {
                    // A clear on another node must find the scopes whose prefix starts with its own.
                    names.add(
                            prefix,
                            key -> bytesOf(text, key),
                            !manager.isBoots() || !prefix.keyPrefix().isEmpty());
                }
                usedPrefixes.put(text, prefix);
            }
        }
        return prefix;
    }

    /** Returns what Spring's cache would hold under a Redis name, if this caller's entries have that prefix. */
    private byte @Nullable [] bytesOf(String redisPrefix, String key) {
        try {
            ValueWrapper found = prefixes.redisPrefix().equals(redisPrefix) ? get(key) : null;
            return found == null ? null : serializeCacheValue(toStoreValue(found.get()));
        } catch (RuntimeException notOnSprings) {
            return null;
        }
    }

    private final class Mirror implements ChangeMirror {
        @Override
        public Supplier<CompletableFuture<?>> ofPut(Object key) {
            statistics.countPut();
            return ofKey(key);
        }

        @Override
        public Supplier<CompletableFuture<?>> ofEviction(Object key) {
            statistics.countEviction();
            return ofKey(key);
        }

        @Override
        public Supplier<CompletableFuture<?>> ofClear() {
            if (names == null) {
                return NOTHING;
            }
            Prefix prefix = currentPrefix();
            return () -> names.cleared(prefix);
        }

        private Supplier<CompletableFuture<?>> ofKey(Object key) {
            if (names == null) {
                return NOTHING;
            }
            byte[] redisName;
            try {
                redisName = serializeCacheKey(createCacheKey(key));
            } catch (RuntimeException noTextOnSprings) {
                return NOTHING;
            }
            Prefix prefix = currentPrefix();
            List<String> texts = manager.caches().textsEvictedBy(key, made().setup);
            return () -> names.changed(prefix, redisName, texts);
        }
    }
}
