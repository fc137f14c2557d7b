package io.seawall.spring;

import io.seawall.CacheBuilder;
import io.seawall.Codec;
import io.seawall.ValueType;
import io.seawall.spring.internal.caching.Customization;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Collection;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * As a bean, gives a cache that annotations name what a {@link CacheBuilder} offers. Immutable.
 *
 * <pre>{@code
 * CacheCustomizer.of("product", Long.class, Product.class).fallback(Product::placeholder)
 * }</pre>
 *
 * <p>A cache takes one customizer. Start-up fails if one of its {@code @Cacheable} methods has another value type.
 *
 * @param <K> the key as Spring computes it: the method's one argument, the result of its {@code key} expression, or
 *     a {@code SimpleKey} of several arguments
 * @param <V> what is cached: the content of an {@code Optional}, a future or a {@code Mono}, or a {@code Flux}'s list
 */
public final class CacheCustomizer<K, V> {
    private final String cache;
    private final Class<K> keyType;
    private final Type valueType;
    private final @Nullable Codec<V> codec;
    private final @Nullable Function<? super V, Duration> ttl;
    private final @Nullable Function<? super K, ? extends @Nullable V> fallback;
    private final @Nullable BiFunction<? super K, ? super V, ? extends Collection<String>> tags;
    private final @Nullable Supplier<? extends Stream<? extends K>> allKeys;

    private CacheCustomizer(
            String cache,
            Class<K> keyType,
            Type valueType,
            @Nullable Codec<V> codec,
            @Nullable Function<? super V, Duration> ttl,
            @Nullable Function<? super K, ? extends @Nullable V> fallback,
            @Nullable BiFunction<? super K, ? super V, ? extends Collection<String>> tags,
            @Nullable Supplier<? extends Stream<? extends K>> allKeys) {
        this.cache = Objects.requireNonNull(cache, "cache");
        this.keyType = Objects.requireNonNull(keyType, "keyType");
        this.valueType = Objects.requireNonNull(valueType, "valueType");
        this.codec = codec;
        this.ttl = ttl;
        this.fallback = fallback;
        this.tags = tags;
        this.allKeys = allKeys;
    }

    /** Returns a customizer that changes nothing yet. It also reaches the caches that a manager makes for tenants. */
    public static <K, V> CacheCustomizer<K, V> of(String cache, Class<K> keyType, Class<V> valueType) {
        return new CacheCustomizer<>(cache, keyType, valueType, null, null, null, null, null);
    }

    /** As {@link #of(String, Class, Class)}, for a generic value type. */
    public static <K, V> CacheCustomizer<K, V> of(String cache, Class<K> keyType, ValueType<V> valueType) {
        return new CacheCustomizer<>(cache, keyType, valueType.type(), null, null, null, null, null);
    }

    /** Returns a copy that stores every value with this codec, in place of the manager's serializer too. */
    public CacheCustomizer<K, V> codec(Codec<V> codec) {
        Objects.requireNonNull(codec, "codec");
        return new CacheCustomizer<>(cache, keyType, valueType, codec, ttl, fallback, tags, allKeys);
    }

    /** Returns a copy that computes each value's TTL as {@link CacheBuilder#ttl} does, in place of the manager's too. */
    public CacheCustomizer<K, V> ttl(Function<? super V, Duration> ttl) {
        Objects.requireNonNull(ttl, "ttl");
        return new CacheCustomizer<>(cache, keyType, valueType, codec, ttl, fallback, tags, allKeys);
    }

    /** Returns a copy with a {@linkplain CacheBuilder#fallback fallback} for the cache's {@code @Cacheable} methods. */
    public CacheCustomizer<K, V> fallback(Function<? super K, ? extends @Nullable V> fallback) {
        Objects.requireNonNull(fallback, "fallback");
        return new CacheCustomizer<>(cache, keyType, valueType, codec, ttl, fallback, tags, allKeys);
    }

    /** Returns a copy that gives {@linkplain CacheBuilder#tags tags} to each value that is loaded or put. */
    public CacheCustomizer<K, V> tags(BiFunction<? super K, ? super V, ? extends Collection<String>> tags) {
        Objects.requireNonNull(tags, "tags");
        return new CacheCustomizer<>(cache, keyType, valueType, codec, ttl, fallback, tags, allKeys);
    }

    /**
     * Returns a copy with a {@linkplain CacheBuilder#existingKeys filter of existing keys}. A {@code @Cacheable} method with
     * keys of this type, once it has returned null or an empty result itself, gives that for each key that is not in the
     * stream, without running. Follow each insert with an eviction or a put of its key.
     *
     * <p>The stream is read inside a transaction of the primary transaction manager, if there is one. Start-up fails if the
     * cache may depend on a tenant, or if it is not clear which of its methods take these keys.
     */
    public CacheCustomizer<K, V> existingKeys(Supplier<? extends Stream<? extends K>> allKeys) {
        Objects.requireNonNull(allKeys, "allKeys");
        return new CacheCustomizer<>(cache, keyType, valueType, codec, ttl, fallback, tags, allKeys);
    }

    @SuppressWarnings("unchecked") // A Customization checks keys and values against these types.
    Customization untyped() {
        return new Customization(
                cache,
                keyType,
                valueType,
                (Codec<Object>) codec,
                (Function<Object, Duration>) ttl,
                (Function<Object, @Nullable Object>) fallback,
                (BiFunction<Object, @Nullable Object, Collection<String>>) tags,
                allKeys);
    }
}
