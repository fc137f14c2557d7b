package io.seawall;

import java.time.Duration;
import java.util.Collection;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@link SeawallCache}. It takes the parts that are code. What can change at run time is in {@link Settings}.
 */
public interface CacheBuilder<K, V> {

    /** Stores values with this codec instead of as JSON. */
    CacheBuilder<K, V> codec(Codec<V> codec);

    /** Gives keys their text with this codec. All caches of one name must give a key the same text. */
    CacheBuilder<K, V> keyCodec(KeyCodec<K> codec);

    /**
     * Computes each value's TTL, in place of the {@code ttl} and {@code jitter} settings. A value whose TTL is zero or
     * less is returned but not stored.
     */
    CacheBuilder<K, V> ttl(Function<? super V, Duration> ttl);

    /**
     * As {@link #ttl} and in its place, from the key and the value. It is called for a null value too. If it returns
     * null, the settings decide.
     */
    CacheBuilder<K, V> ttlOfEntry(BiFunction<? super K, ? super @Nullable V, @Nullable Duration> ttl);

    /**
     * Answers a read after {@code soft-timeout}, or in place of its {@link WaitTimeoutException} or
     * {@link OverloadedException}. Its result is never stored, and it does not replace a loader's own exceptions.
     */
    CacheBuilder<K, V> fallback(Function<? super K, ? extends @Nullable V> fallback);

    /**
     * Gives each value that is stored its tags, so that {@link Seawall#invalidateTag} can end it. A value with over 1,000
     * tags is returned but not stored. The function is called for a null value too; if it then throws
     * {@link NullPointerException}, that value has no tags.
     */
    CacheBuilder<K, V> tags(BiFunction<? super K, ? super V, ? extends Collection<String>> tags);

    /**
     * Answers null, without a load, for a key that does not exist. One node of the fleet reads all keys from this stream
     * into a filter, on its executor, and closes the stream. That is repeated every {@code filter-rebuild}. Follow each
     * insert with {@code invalidate}, {@code put} or {@code clear}, or its key is denied until then. The filter applies
     * to all caches of this name on this node.
     */
    CacheBuilder<K, V> existingKeys(Supplier<? extends Stream<? extends K>> allKeys);

    /** Loads the misses of {@link SeawallCache#getAll(Iterable)} in one call instead of one by one. */
    CacheBuilder<K, V> bulkLoader(BulkLoader<K, V> loader);

    /**
     * Returns a cache that reads through this loader.
     *
     * @throws IllegalArgumentException if this node has a cache of the same name with another key type, and either type
     *     is not final
     */
    SeawallCache<K, V> build(Loader<K, V> loader);

    /** Returns a cache that reads through its bulk loader or, if it has none, the loader passed to each read. */
    SeawallCache<K, V> build();
}
