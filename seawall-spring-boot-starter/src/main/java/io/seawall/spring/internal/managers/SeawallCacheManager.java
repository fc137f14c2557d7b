package io.seawall.spring.internal.managers;

import io.seawall.spring.internal.caching.CacheSetup;
import io.seawall.spring.internal.caching.SpringCache;
import io.seawall.spring.internal.caching.SpringCaches;
import io.seawall.spring.internal.config.SpringCacheSettings;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.cache.CacheManager;
import org.springframework.core.env.ConfigurableEnvironment;

/** The manager of an application that has chosen none. It makes each cache when it is first asked for. */
public final class SeawallCacheManager implements CacheManager, Manager {
    private final SpringCaches caches;
    private final Function<String, CacheSetup> setups;
    private final Map<String, SpringCache> byName = new ConcurrentHashMap<>();

    SeawallCacheManager(SpringCaches caches, ListableBeanFactory beans, ConfigurableEnvironment environment) {
        this.caches = caches;
        this.setups = SpringCacheSettings.hasRedisCache()
                ? RedisSetups.likeBoots(caches.node().admin(), beans, environment)
                : CacheSetup::plain;
        SpringCacheSettings.cacheNames(environment).forEach(this::getCache);
    }

    @Override
    public SpringCache getCache(String name) {
        SpringCache cache = byName.get(name);
        if (cache == null) {
            // Outside the map's lock, since it may create beans.
            SpringCache made = caches.create(name, setups.apply(name));
            cache = byName.computeIfAbsent(name, absent -> made);
        }
        return cache;
    }

    @Override
    public Collection<String> getCacheNames() {
        return Collections.unmodifiableSet(byName.keySet());
    }

    @Override
    public boolean dependsOnCaller() {
        return false;
    }

    @Override
    public Summary summary() {
        List<String> names = byName.keySet().stream().sorted().toList();
        return new Summary(SeawallCacheManager.class, null, names, Map.of(), false);
    }
}
