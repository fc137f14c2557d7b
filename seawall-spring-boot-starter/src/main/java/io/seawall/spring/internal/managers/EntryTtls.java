package io.seawall.spring.internal.managers;

import io.seawall.admin.Layer;
import io.seawall.admin.NodeAdmin;
import io.seawall.admin.SettingInForce;
import io.seawall.admin.TextForms;
import io.seawall.spring.internal.config.EnvironmentSettings;
import io.seawall.spring.internal.config.RedisCacheBeans;
import io.seawall.spring.internal.config.SpringCacheSettings;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.cache.RedisCacheConfiguration;

/**
 * Chooses between the TTL in a cache's Redis configuration and Seawall's settings. A setting for the cache, the fleet or
 * a campaign wins. The application's {@code defaults.} win over the manager's default, and not over a cache's own TTL.
 */
final class EntryTtls implements BiFunction<Object, @Nullable Object, @Nullable Duration> {
    private static final String NO_CACHE = "(no cache)";
    private static final Duration SHORTEST = Duration.ofMillis(1);

    private final NodeAdmin node;
    private final EnvironmentSettings environment;
    private final String name;
    private final String declaredName;
    private final RedisCacheConfiguration configuration;
    private final boolean hasDefaultTtl;
    private final boolean hasDefaultNulls;
    private final boolean bootsManager;
    private volatile @Nullable Overrides overrides;

    /**
     * What the settings decide.
     *
     * @param declaredTtl the TTL that is set for the name in the annotations, where the cache has a tenant's name
     */
    private record Overrides(
            Object version, boolean ttl, @Nullable Duration declaredTtl, boolean nullTtl, Duration usualNullTtl) {}

    EntryTtls(
            NodeAdmin node,
            EnvironmentSettings environment,
            String name,
            String declaredName,
            RedisCacheConfiguration configuration,
            RedisCacheConfiguration defaults,
            boolean bootsManager) {
        this.node = node;
        this.environment = environment;
        this.name = name;
        this.declaredName = declaredName;
        this.configuration = configuration;
        this.hasDefaultTtl = configuration.getTtlFunction().equals(defaults.getTtlFunction());
        this.hasDefaultNulls = configuration.getAllowCacheNullValues() == defaults.getAllowCacheNullValues();
        this.bootsManager = bootsManager;
    }

    @Override
    public @Nullable Duration apply(Object key, @Nullable Object value) {
        Overrides set = overrides();
        if (value == null && !set.nullTtl && !configuration.getAllowCacheNullValues()) {
            return Duration.ZERO;
        }
        if (set.ttl || (value == null && set.nullTtl)) {
            return null;
        }
        if (set.declaredTtl != null) {
            return value == null ? shorter(set.declaredTtl, set.usualNullTtl) : set.declaredTtl;
        }
        Duration ttl = configuration.getTtlFunction().getTimeToLive(key, value);
        if (ttl == null || ttl.isZero() || ttl.isNegative()) {
            boolean notSet =
                    RedisCacheBeans.fixedTtl(configuration.getTtlFunction()).isPresent() && hasDefaultTtl;
            if (bootsManager && notSet) {
                return null;
            }
            ttl = SpringCacheSettings.NO_EXPIRY;
        }
        ttl = shorter(ttl.compareTo(SHORTEST) < 0 ? SHORTEST : ttl, SpringCacheSettings.NO_EXPIRY);
        return bootsManager && value == null ? shorter(ttl, set.usualNullTtl) : ttl;
    }

    private Overrides overrides() {
        Object version = node.settingsVersion();
        Overrides known = overrides;
        if (known == null || !known.version.equals(version)) {
            Duration declaredTtl = !declaredName.equals(name) && isSetFor(declaredName, "ttl")
                    ? TextForms.duration(setting(declaredName, "ttl").value())
                    : null;
            known = new Overrides(
                    version,
                    isSetFor(name, "ttl") || (declaredTtl == null && isSetForAll("ttl", hasDefaultTtl)),
                    declaredTtl,
                    isSetFor(name, "null-ttl") || isSetForAll("null-ttl", hasDefaultNulls),
                    TextForms.duration(
                            String.valueOf(TextForms.defaultSettings().get("defaults.null-ttl"))));
            overrides = known;
        }
        return known;
    }

    private boolean isSetForAll(String setting, boolean followsDefault) {
        Layer layer = setting(NO_CACHE, setting).layer();
        return layer != null && (followsDefault || layer.compareTo(Layer.FLEET) >= 0);
    }

    /** A setting that repeats the default shows only in the environment. */
    private boolean isSetFor(String cache, String setting) {
        SettingInForce own = setting(cache, setting);
        List<String> spellings = List.of("caches." + cache + '.' + setting, "caches[" + cache + "]." + setting);
        return own.layer() != null
                && (!own.equals(setting(NO_CACHE, setting))
                        || environment.names().stream()
                                .anyMatch(given -> spellings.stream().anyMatch(given::equalsIgnoreCase)));
    }

    private SettingInForce setting(String cache, String setting) {
        return node.settingsOf(cache).stream()
                .filter(each -> each.name().equals(setting))
                .findFirst()
                .orElseThrow();
    }

    private static Duration shorter(Duration one, Duration other) {
        return one.compareTo(other) < 0 ? one : other;
    }
}
