package io.seawall.spring.internal.config;

import io.seawall.spring.internal.config.SpringCacheSettings.CacheOptions;
import io.seawall.spring.internal.config.SpringCacheSettings.Rules;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.env.Environment;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheManager.RedisCacheManagerBuilder;
import org.springframework.data.redis.cache.RedisCacheWriter.TtlFunction;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Finds out how Spring Boot configures its Redis cache, by preparing a builder as Boot does. The node needs that before
 * Boot's manager exists, and where Boot makes none.
 */
public final class RedisCacheBeans {
    private static final List<String> CUSTOMIZERS = List.of(
            "org.springframework.boot.autoconfigure.cache.RedisCacheManagerBuilderCustomizer",
            "org.springframework.boot.cache.autoconfigure.RedisCacheManagerBuilderCustomizer");

    private final CacheOptions properties;
    private final RedisCacheConfiguration fromProperties;
    private final RedisCacheManagerBuilder builder;

    public RedisCacheBeans(ListableBeanFactory beans, Environment environment) {
        properties = SpringCacheSettings.fromProperties(environment);
        fromProperties = configurationOf(properties);
        builder = RedisCacheManager.builder()
                .cacheDefaults(
                        beans.getBeanProvider(RedisCacheConfiguration.class).getIfAvailable(() -> fromProperties))
                .initialCacheNames(Set.copyOf(SpringCacheSettings.cacheNames(environment)));
        CUSTOMIZERS.forEach(name -> OptionalTypes.named(name).ifPresent(type -> customize(beans, type)));
    }

    /** Returns the TTL that a function gives every entry, or nothing if it computes one. */
    public static Optional<Duration> fixedTtl(TtlFunction function) {
        return function.getClass() == TtlFunction.just(Duration.ZERO).getClass()
                ? Optional.of(function.getTimeToLive("", null))
                : Optional.empty();
    }

    public RedisCacheConfiguration defaults() {
        return builder.cacheDefaults();
    }

    public RedisCacheConfiguration configurationOf(String cache) {
        return builder.getCacheConfigurationFor(cache).orElse(defaults());
    }

    CacheOptions options() {
        RedisCacheConfiguration common = defaults();
        Rules defaults = common.equals(fromProperties) ? properties.defaults() : rulesOf(common, false);
        Map<String, Rules> caches = new HashMap<>();
        for (String name : builder.getConfiguredCaches()) {
            RedisCacheConfiguration own = configurationOf(name);
            if (!own.equals(common)) {
                boolean overrides = defaults.ttl() != null;
                caches.put(name, rulesOf(own, overrides));
            }
        }
        return new CacheOptions(prefixOf(common), defaults, caches);
    }

    private void customize(ListableBeanFactory beans, Class<?> type) {
        Method customize = ClassUtils.getMethod(type, "customize", RedisCacheManagerBuilder.class);
        beans.getBeanProvider(type)
                .orderedStream()
                .forEach(customizer -> ReflectionUtils.invokeMethod(customize, customizer, builder));
    }

    private static RedisCacheConfiguration configurationOf(CacheOptions properties) {
        RedisCacheConfiguration configuration =
                RedisCacheConfiguration.defaultCacheConfig().prefixCacheNameWith(properties.keyPrefix());
        Duration ttl = properties.defaults().ttl();
        if (ttl != null) {
            configuration = configuration.entryTtl(ttl);
        }
        return properties.defaults().keepsNulls() ? configuration : configuration.disableCachingNullValues();
    }

    /** Spring's default TTL is zero, so zero means no expiry only where it overrides another. */
    private static Rules rulesOf(RedisCacheConfiguration configuration, boolean overrides) {
        return new Rules(
                fixedTtl(configuration.getTtlFunction())
                        .filter(ttl -> overrides || !ttl.isZero())
                        .orElse(null),
                configuration.getAllowCacheNullValues());
    }

    private static String prefixOf(RedisCacheConfiguration configuration) {
        try {
            return configuration.getKeyPrefixFor("");
        } catch (RuntimeException needsACaller) {
            return "";
        }
    }
}
