package io.seawall.internal.node;

import io.seawall.BulkLoader;
import io.seawall.CacheBuilder;
import io.seawall.Codec;
import io.seawall.KeyCodec;
import io.seawall.Loader;
import io.seawall.SeawallCache;
import io.seawall.admin.SafeText;
import io.seawall.internal.cache.ReadThroughCache;
import io.seawall.internal.codec.StandardCodecs;
import io.seawall.internal.key.KeyFormat;
import io.seawall.internal.key.KeyMapper;
import io.seawall.internal.value.Immutability;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Collection;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds a {@link ReadThroughCache}. */
final class DefaultCacheBuilder<K, V> implements CacheBuilder<K, V> {
    private static final int MAX_NAME_LENGTH = 200;

    private final CacheRegistry caches;
    private final StandardCodecs codecs;
    private KeyMapper<K> keys;
    private final Type valueType;
    private @Nullable Codec<V> codec;
    private BiFunction<? super K, ? super @Nullable V, @Nullable Duration> ttl = (key, value) -> null;
    private @Nullable BiFunction<? super K, ? super V, ? extends Collection<String>> tags;
    private @Nullable Supplier<? extends Stream<? extends K>> allKeys;
    private @Nullable Function<? super K, ? extends @Nullable V> fallback;
    private @Nullable BulkLoader<K, V> bulkLoader;

    DefaultCacheBuilder(CacheRegistry caches, StandardCodecs codecs, String name, Class<K> keyType, Type valueType) {
        if (name.isBlank() || name.length() > MAX_NAME_LENGTH) {
            throw new IllegalArgumentException("A cache's name takes 1 to " + MAX_NAME_LENGTH
                    + " characters and cannot be blank, so " + SafeText.quote(name) + " is not valid");
        }
        this.caches = caches;
        this.codecs = codecs;
        this.keys = new KeyMapper<>(name, keyType, KeyFormat.of(keyType));
        this.valueType = Objects.requireNonNull(valueType, "valueType");
    }

    @Override
    public CacheBuilder<K, V> codec(Codec<V> codec) {
        this.codec = Objects.requireNonNull(codec, "codec");
        return this;
    }

    @Override
    public CacheBuilder<K, V> keyCodec(KeyCodec<K> codec) {
        this.keys = new KeyMapper<>(keys.cache(), keys.type(), KeyFormat.of(Objects.requireNonNull(codec, "codec")));
        return this;
    }

    @Override
    public CacheBuilder<K, V> ttl(Function<? super V, Duration> ttl) {
        Objects.requireNonNull(ttl, "ttl");
        return ttlOfEntry((key, value) -> value == null ? null : ttl.apply(value));
    }

    @Override
    public CacheBuilder<K, V> ttlOfEntry(BiFunction<? super K, ? super @Nullable V, @Nullable Duration> ttl) {
        this.ttl = Objects.requireNonNull(ttl, "ttl");
        return this;
    }

    @Override
    public CacheBuilder<K, V> fallback(Function<? super K, ? extends @Nullable V> fallback) {
        this.fallback = Objects.requireNonNull(fallback, "fallback");
        return this;
    }

    @Override
    public CacheBuilder<K, V> tags(BiFunction<? super K, ? super V, ? extends Collection<String>> tags) {
        this.tags = Objects.requireNonNull(tags, "tags");
        return this;
    }

    @Override
    public CacheBuilder<K, V> existingKeys(Supplier<? extends Stream<? extends K>> allKeys) {
        this.allKeys = Objects.requireNonNull(allKeys, "allKeys");
        return this;
    }

    @Override
    public CacheBuilder<K, V> bulkLoader(BulkLoader<K, V> loader) {
        this.bulkLoader = Objects.requireNonNull(loader, "loader");
        return this;
    }

    @Override
    public SeawallCache<K, V> build(Loader<K, V> loader) {
        return buildWith(Objects.requireNonNull(loader, "loader"));
    }

    @Override
    public SeawallCache<K, V> build() {
        BulkLoader<K, V> bulk = bulkLoader;
        return buildWith(bulk == null ? null : key -> bulk.loadAll(Set.of(key)).get(key));
    }

    private SeawallCache<K, V> buildWith(@Nullable Loader<K, V> loader) {
        Codec<V> chosen = codec != null ? codec : codecs.of(valueType);
        NamedCache named = caches.open(keys);
        return named.newCache(
                keys,
                new NamedCache.Options<>(
                        chosen, Immutability.isDeep(valueType), ttl, tags, allKeys, fallback, loader, bulkLoader));
    }
}
