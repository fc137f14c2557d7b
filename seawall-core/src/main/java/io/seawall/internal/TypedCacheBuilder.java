package io.seawall.internal;

import io.seawall.BulkLoader;
import io.seawall.CacheBuilder;
import io.seawall.Codec;
import io.seawall.Loader;
import io.seawall.SeawallCache;
import io.seawall.internal.codec.Immutability;
import io.seawall.internal.codec.JsonCodec;
import io.seawall.internal.codec.KeyFormat;
import io.seawall.internal.read.CacheState;
import io.seawall.internal.read.Keys;
import io.seawall.internal.read.Preheater;
import io.seawall.internal.read.Reader;
import io.seawall.internal.read.Values;
import io.seawall.internal.read.Writer;
import io.seawall.internal.support.Text;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds a {@link TypedCache}. */
final class TypedCacheBuilder<K, V> implements CacheBuilder<K, V> {
    private static final int MAX_NAME_LENGTH = 200;

    private final Caches caches;
    private final Keys<K> keys;
    private final Type valueType;
    private @Nullable Codec<V> codec;
    private @Nullable Function<? super V, Duration> ttl;
    private @Nullable Function<? super K, ? extends @Nullable V> fallback;
    private @Nullable BulkLoader<K, V> bulkLoader;

    TypedCacheBuilder(Caches caches, String name, Class<K> keyType, Type valueType) {
        if (name.isBlank() || name.length() > MAX_NAME_LENGTH) {
            throw new IllegalArgumentException("A cache's name takes 1 to " + MAX_NAME_LENGTH
                    + " characters and cannot be blank, so " + Text.quote(name) + " will not do");
        }
        this.caches = caches;
        this.keys = new Keys<>(name, keyType, KeyFormat.of(keyType));
        this.valueType = Objects.requireNonNull(valueType, "valueType");
    }

    @Override
    public CacheBuilder<K, V> codec(Codec<V> codec) {
        this.codec = Objects.requireNonNull(codec, "codec");
        return this;
    }

    @Override
    public CacheBuilder<K, V> ttl(Function<? super V, Duration> ttl) {
        this.ttl = Objects.requireNonNull(ttl, "ttl");
        return this;
    }

    @Override
    public CacheBuilder<K, V> fallback(Function<? super K, ? extends @Nullable V> fallback) {
        this.fallback = Objects.requireNonNull(fallback, "fallback");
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
        Codec<V> chosen = codec != null ? codec : JsonCodec.of(valueType);
        CacheState state = caches.open(keys);
        Values<V> values = new Values<>(state, chosen, Immutability.isDeep(valueType), ttl);
        Reader<K, V> reader = new Reader<>(state, keys, values, fallback);
        if (loader != null) {
            caches.offerLoader(state, keys, new Preheater<>(reader, loader, bulkLoader));
        }
        return new TypedCache<>(
                state, keys, caches.hotKeys(), reader, new Writer<>(state, keys, values), loader, bulkLoader);
    }
}
