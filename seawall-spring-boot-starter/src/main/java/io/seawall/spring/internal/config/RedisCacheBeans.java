package io.seawall.spring.internal.config;

import io.seawall.SettingsException;
import io.seawall.spring.internal.config.SpringCacheSettings.CacheOptions;
import io.seawall.spring.internal.config.SpringCacheSettings.Rules;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.data.redis.cache.CacheKeyPrefix;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheManager.RedisCacheManagerBuilder;
import org.springframework.data.redis.cache.RedisCacheWriter.TtlFunction;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Finds out what Spring Boot's Redis cache would have done, by preparing its builder as Boot does. */
final class RedisCacheBeans {
    private static final List<String> CUSTOMIZERS = List.of(
            "org.springframework.boot.autoconfigure.cache.RedisCacheManagerBuilderCustomizer",
            "org.springframework.boot.cache.autoconfigure.RedisCacheManagerBuilderCustomizer");

    private final ListableBeanFactory beans;
    private final Set<String> ownNames;

    RedisCacheBeans(ListableBeanFactory beans, Set<String> ownNames) {
        this.beans = beans;
        this.ownNames = ownNames;
    }

    CacheOptions over(CacheOptions properties, List<String> cacheNames) {
        RedisCacheConfiguration fromProperties = configurationOf(properties);
        RedisCacheManagerBuilder builder = builderOver(fromProperties, cacheNames);
        RedisCacheConfiguration common = builder.cacheDefaults();
        Rules defaults = common.equals(fromProperties) ? properties.defaults() : rulesOf(common, "defaults.", false);
        Map<String, Rules> caches = new HashMap<>();
        for (String name : builder.getConfiguredCaches()) {
            RedisCacheConfiguration own = builder.getCacheConfigurationFor(name).orElseThrow();
            if (!own.equals(common)) {
                String section = name.contains(".") ? "caches[" + name + "]." : "caches." + name + ".";
                caches.put(name, rulesOf(own, section, defaults.ttl() != null));
            }
        }
        return new CacheOptions(prefixOf(common), defaults, caches);
    }

    /** Returns what gives a cache's key prefix for the current caller, or nothing while that is as at start-up. */
    UnaryOperator<String> varyingPrefixes(CacheOptions properties) {
        RedisCacheManagerBuilder builder = builderOver(configurationOf(properties), List.of());
        String common = prefixOf(builder.cacheDefaults());
        Map<String, RedisCacheConfiguration> configured = new HashMap<>();
        builder.getConfiguredCaches()
                .forEach(name -> configured.put(
                        name, builder.getCacheConfigurationFor(name).orElseThrow()));
        return name -> {
            RedisCacheConfiguration own = configured.getOrDefault(name, builder.cacheDefaults());
            boolean computed = own.getKeyPrefix().getClass().getNestHost() != CacheKeyPrefix.class;
            return computed && !own.getKeyPrefixFor("").equals(common) ? own.getKeyPrefixFor(name) : "";
        };
    }

    private RedisCacheManagerBuilder builderOver(RedisCacheConfiguration fromProperties, List<String> cacheNames) {
        RedisCacheManagerBuilder builder = RedisCacheManager.builder()
                .cacheDefaults(
                        beans.getBeanProvider(RedisCacheConfiguration.class).getIfAvailable(() -> fromProperties))
                .initialCacheNames(Set.copyOf(cacheNames));
        CUSTOMIZERS.forEach(name -> OptionalTypes.named(name).ifPresent(type -> customize(builder, type)));
        return builder;
    }

    private void customize(RedisCacheManagerBuilder builder, Class<?> type) {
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
    private Rules rulesOf(RedisCacheConfiguration configuration, String section, boolean overrides) {
        Duration ttl = fixedTtl(configuration.getTtlFunction(), section);
        return new Rules(
                ttl != null && ttl.isZero() && !overrides ? null : ttl, configuration.getAllowCacheNullValues());
    }

    private @Nullable Duration fixedTtl(TtlFunction function, String section) {
        if (function.getClass() == TtlFunction.just(Duration.ZERO).getClass()) {
            return function.getTimeToLive("", null);
        }
        if (ownNames.stream().noneMatch((section + "ttl")::equalsIgnoreCase)) {
            throw new SettingsException("A RedisCacheConfiguration computes a TTL for each entry, which Seawall cannot"
                    + " do for annotated methods. Set seawall." + section + "ttl to the shortest TTL that it gives");
        }
        return null;
    }

    private static String prefixOf(RedisCacheConfiguration configuration) {
        try {
            return configuration.getKeyPrefixFor("");
        } catch (RuntimeException needsACaller) {
            return "";
        }
    }
}
