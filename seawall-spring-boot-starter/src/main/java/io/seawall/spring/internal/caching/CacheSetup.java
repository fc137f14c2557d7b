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
 * @param keyPrefix gives the text that goes before the current caller's keys, such as its tenant
 * @param keyConverters the configured converters from keys to text
 * @param serializer the configured serializer of values, unless that is Spring's default
 * @param ttl gives an entry's TTL from the caller's key and the value, or null to leave it to the settings
 */
public record CacheSetup(
        Supplier<String> keyPrefix,
        @Nullable ConversionService keyConverters,
        @Nullable Codec<Object> serializer,
        BiFunction<Object, @Nullable Object, @Nullable Duration> ttl) {
    static CacheSetup prefixedBy(Supplier<String> keyPrefix) {
        return new CacheSetup(keyPrefix, null, null, (key, value) -> null);
    }
}
