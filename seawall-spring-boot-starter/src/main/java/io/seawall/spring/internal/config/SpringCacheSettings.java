package io.seawall.spring.internal.config;

import io.seawall.admin.TextForms;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** Turns what an application has told Spring's Redis cache into Seawall's start-up settings. */
public final class SpringCacheSettings {
    /** The longest TTL that there is. */
    public static final Duration NO_EXPIRY = Duration.ofDays(3650);

    /**
     * What is asked of a cache.
     *
     * @param ttl null if nothing is; zero or less for no expiry
     */
    record Rules(@Nullable Duration ttl, boolean keepsNulls) {}

    /** What is asked of all caches, and of those that differ. */
    record CacheOptions(String keyPrefix, Rules defaults, Map<String, Rules> caches) {}

    private SpringCacheSettings() {}

    /** Returns the caches that {@code spring.cache.cache-names} lists. */
    public static List<String> cacheNames(Environment environment) {
        return Binder.get(environment)
                .bind("spring.cache.cache-names", Bindable.listOf(String.class))
                .orElse(List.of())
                .stream()
                .filter(name -> !name.isBlank())
                .toList();
    }

    static Map<String, Object> read(ListableBeanFactory beans, Environment environment) {
        CacheOptions options =
                hasRedisCache() ? new RedisCacheBeans(beans, environment).options() : fromProperties(environment);
        Map<String, Object> settings = new HashMap<>();
        String prefix = options.keyPrefix().replaceAll("^:+|:+$", "");
        if (!prefix.isBlank()) {
            settings.put("namespace", prefix);
        }
        Rules defaults = options.defaults();
        putDifferences(settings, "defaults.", defaults, new Rules(null, true));
        options.caches().forEach((name, rules) -> putDifferences(settings, "caches[" + name + "].", rules, defaults));
        return settings;
    }

    public static boolean hasRedisCache() {
        return OptionalTypes.named("org.springframework.data.redis.cache.RedisCacheManager")
                .isPresent();
    }

    static CacheOptions fromProperties(Environment environment) {
        Binder binder = Binder.get(environment);
        String prefix = "spring.cache.redis.";
        Rules defaults = new Rules(
                binder.bind(prefix + "time-to-live", Duration.class).orElse(null),
                binder.bind(prefix + "cache-null-values", Boolean.class).orElse(true));
        return new CacheOptions(binder.bind(prefix + "key-prefix", String.class).orElse(""), defaults, Map.of());
    }

    private static void putDifferences(Map<String, Object> settings, String section, Rules rules, Rules inherited) {
        Duration ttl = rules.ttl();
        if (ttl != null && !ttl.equals(inherited.ttl())) {
            boolean endless = ttl.isZero() || ttl.isNegative() || ttl.compareTo(NO_EXPIRY) > 0;
            settings.put(section + "ttl", endless ? NO_EXPIRY : ttl);
            // The application may rely on an entry being gone by then.
            settings.put("defaults.jitter", "0");
        }
        if (rules.keepsNulls() != inherited.keepsNulls()) {
            settings.put(
                    section + "null-ttl",
                    rules.keepsNulls()
                            ? String.valueOf(TextForms.defaultSettings().get("defaults.null-ttl"))
                            : "0");
        }
    }
}
