package io.seawall.spring.internal.caching;

import io.seawall.Codec;
import java.time.Duration;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.ConversionService;

/**
 * What the application's Redis configuration says about one cache, beyond Seawall's settings.
 *
 * @param declaredName the name in the annotations, without a tenant or a TTL after {@code #}
 * @param dependsOnCaller whether the cache or its prefix may be another for another caller
 * @param keyPrefix gives the scope that goes before the current caller's keys, such as its tenant's, or empty text
 * @param keyConverters the configured converters from keys to text
 * @param serializer the configured serializer of values, unless that is Spring's default
 * @param ttl gives an entry's TTL from the caller's key and the value; zero not to store it, or null to leave it to
 *     the settings
 * @param mirror what else each change must reach
 */
public record CacheSetup(
        String declaredName,
        boolean dependsOnCaller,
        Supplier<String> keyPrefix,
        @Nullable ConversionService keyConverters,
        @Nullable Codec<Object> serializer,
        BiFunction<Object, @Nullable Object, @Nullable Duration> ttl,
        ChangeMirror mirror) {

    /** Returns the set-up of a cache that has no Redis configuration. */
    public static CacheSetup plain(String name) {
        return new CacheSetup(name, false, () -> "", null, null, (key, value) -> null, ChangeMirror.NONE);
    }

    public CacheSetup withKeyPrefix(Supplier<String> prefix) {
        return new CacheSetup(declaredName, dependsOnCaller, prefix, keyConverters, serializer, ttl, mirror);
    }
}
