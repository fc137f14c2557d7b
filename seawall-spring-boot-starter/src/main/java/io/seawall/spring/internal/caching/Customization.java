package io.seawall.spring.internal.caching;

import io.seawall.Codec;
import io.seawall.CodecException;
import io.seawall.admin.SafeText;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/** What a {@code CacheCustomizer} bean sets. Spring's caches take any object, so this checks the types that it names. */
public final class Customization {
    static final Customization NONE = new Customization("", Object.class, Object.class, null, null, null, null, null);

    private final String cache;
    private final Class<?> keyClass;
    private final ResolvableType valueType;
    private final Class<?> valueClass;
    private final @Nullable Codec<Object> codec;
    private final @Nullable Function<Object, Duration> ttl;
    private final @Nullable Function<Object, @Nullable Object> fallback;
    private final @Nullable BiFunction<Object, @Nullable Object, Collection<String>> tags;
    private final @Nullable Supplier<? extends Stream<?>> allKeys;

    public Customization(
            String cache,
            Class<?> keyType,
            Type valueType,
            @Nullable Codec<Object> codec,
            @Nullable Function<Object, Duration> ttl,
            @Nullable Function<Object, @Nullable Object> fallback,
            @Nullable BiFunction<Object, @Nullable Object, Collection<String>> tags,
            @Nullable Supplier<? extends Stream<?>> allKeys) {
        this.cache = cache;
        this.keyClass = ClassUtils.resolvePrimitiveIfNecessary(keyType);
        this.valueType = ResolvableType.forType(
                valueType instanceof Class<?> plain ? ClassUtils.resolvePrimitiveIfNecessary(plain) : valueType);
        this.valueClass = this.valueType.toClass();
        this.codec = codec;
        this.ttl = ttl;
        this.fallback = fallback;
        this.tags = tags;
        this.allKeys = allKeys;
    }

    public String cache() {
        return cache;
    }

    /** Throws unless it can take every value of a method that caches this type. */
    void checkTakes(Type cached, String method) {
        if (!valueType.isAssignableFrom(ResolvableType.forType(cached))) {
            throw new IllegalStateException(description() + " is for values of " + valueType + ", but " + method
                    + " caches " + cached.getTypeName() + ". Give the customizer a type that fits all of the cache's"
                    + " methods, or give that method a cache of its own");
        }
    }

    boolean takes(Object value) {
        return valueClass.isInstance(value);
    }

    /** Returns null if it sets no codec. */
    @Nullable
    Codec<Object> codec() {
        return codec == null ? null : checked(codec);
    }

    /** Returns null if it does not decide this value's TTL. */
    @Nullable
    Duration ttlOf(@Nullable Object value) {
        return ttl != null && value != null && takes(value) ? ttl.apply(value) : null;
    }

    boolean hasFallback() {
        return fallback != null;
    }

    /** Returns null if it has no fallback. A key of the wrong type fails now, and not when the database is in trouble. */
    @Nullable
    Supplier<@Nullable Object> fallbackFor(Object key) {
        Function<Object, @Nullable Object> answer = fallback;
        if (answer == null) {
            return null;
        }
        checkKey(key, "a fallback");
        return () -> answer.apply(key);
    }

    public boolean hasTags() {
        return tags != null;
    }

    Collection<String> tagsOf(Object key, @Nullable Object value) {
        if (tags == null || (value != null && !takes(value))) {
            return List.of();
        }
        checkKey(key, "tags");
        try {
            return Objects.requireNonNullElse(tags.apply(key, value), List.of());
        } catch (NullPointerException failure) {
            // Most functions are written for values that exist.
            if (value == null) {
                return List.of();
            }
            throw failure;
        }
    }

    public Class<?> keyClass() {
        return keyClass;
    }

    /** Returns null if it has no filter of existing keys. */
    public @Nullable Supplier<? extends Stream<?>> allKeys() {
        return allKeys;
    }

    private void checkKey(Object key, String use) {
        if (!keyClass.isInstance(key)) {
            throw new IllegalStateException(description() + " has " + use + " for keys of " + keyClass.getName()
                    + ", but this call's key is a " + key.getClass().getName() + ". Change the customizer's key type");
        }
    }

    private Codec<Object> checked(Codec<Object> typed) {
        return new Codec<>() {
            @Override
            public byte[] encode(Object value) throws Exception {
                if (!takes(value)) {
                    throw new CodecException(description() + " has a codec for " + valueType + ", but this value is a "
                            + value.getClass().getName() + ". Put it in another cache");
                }
                return typed.encode(value);
            }

            @Override
            public Object decode(byte[] bytes) throws Exception {
                return typed.decode(bytes);
            }
        };
    }

    public String description() {
        return "The CacheCustomizer of cache " + SafeText.quote(cache);
    }
}
