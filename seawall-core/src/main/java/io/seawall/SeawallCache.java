package io.seawall;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A cache that reads through a local copy, then the store, then a loader. However many callers on however many nodes
 * miss a key, one load runs. Once a change has returned, no later read on this node gets an older value, and no earlier
 * load can store one. A failing store fails neither a read nor a change; see {@link Delivery}.
 *
 * <p>Callers never share a mutable value, unless {@code share-values} is {@code always}. A blocking read runs its
 * loader on the calling thread; only a background reload or {@code soft-timeout} moves it to the node's executor. Keys must not be null. A
 * method that needs the cache's own loader throws {@link IllegalStateException} if the cache was built without one.
 *
 * <p>A read that can load throws the loader's unchecked exceptions unchanged, and:
 *
 * <ul>
 *   <li>{@link LoadException} around the loader's checked exceptions;
 *   <li>{@link WaitTimeoutException} if another caller's load takes longer than {@code max-wait};
 *   <li>{@link OverloadedException} if no load permit can come in time;
 *   <li>{@link CodecException} if the key or the loaded value cannot be stored and read back unchanged.
 * </ul>
 */
public interface SeawallCache<K, V> {

    /** Returns the name that this cache has in settings and in the store. */
    String name();

    /** Returns the key's value, loading it if needed, or null when the loader says that there is none. */
    @Nullable
    V get(K key);

    /** As {@link #get(Object)}, with this loader in place of the cache's. Concurrent callers share one result. */
    @Nullable
    V get(K key, Loader<K, V> loader);

    /** As {@link #get(Object, Loader)}, with options that decide whether the result is stored, and for how long. */
    @Nullable
    V get(K key, Loader<K, V> loader, ReadOptions<V> options);

    /** Returns the key's fresh value, or null if there is none or the store is unreachable. It never loads. */
    @Nullable
    V getIfPresent(K key);

    /** As {@link #getIfPresent}, but returns {@code ifAbsent} if there is no entry, and null only for a cached null. */
    @Nullable
    V getOrDefault(K key, @Nullable V ifAbsent);

    /** As {@link #getOrDefault}, without blocking. */
    CompletableFuture<@Nullable V> getOrDefaultAsync(K key, @Nullable V ifAbsent);

    /**
     * Returns the values of these keys, in their order and without the keys that have none. For every 1,000 keys it
     * makes one bulk load of the misses that no other caller in the fleet is loading, and then waits for the rest.
     */
    Map<K, V> getAll(Iterable<? extends K> keys);

    /** As {@link #getAll(Iterable)}, with this loader in place of the cache's. */
    Map<K, V> getAll(Iterable<? extends K> keys, BulkLoader<K, V> loader);

    /** As {@link #getAll(Iterable, BulkLoader)}, with options that apply to each key's value. */
    Map<K, V> getAll(Iterable<? extends K> keys, BulkLoader<K, V> loader, ReadOptions<V> options);

    /** As {@link #getAll(Iterable)}, without blocking. The loader runs on the node's executor. */
    CompletableFuture<Map<K, V>> getAllAsync(Iterable<? extends K> keys);

    /** As {@link #getAll(Iterable, BulkLoader, ReadOptions)}, without blocking. The loader runs on the node's executor. */
    CompletableFuture<Map<K, V>> getAllAsync(
            Iterable<? extends K> keys, BulkLoader<K, V> loader, ReadOptions<V> options);

    /** As {@link #get(Object)}, without blocking. The loader runs on the node's executor. */
    CompletableFuture<@Nullable V> getAsync(K key);

    /** As {@link #get(Object, Loader, ReadOptions)}, for a loader that does not block. */
    CompletableFuture<@Nullable V> getAsync(
            K key,
            Function<? super K, ? extends CompletionStage<? extends @Nullable V>> loader,
            ReadOptions<V> options);

    /**
     * Loads the key again, after any load that is under way, and returns the result. Other readers get the old value
     * meanwhile. The result is stored if this node got the lease within {@code max-wait}.
     */
    @Nullable
    V refresh(K key);

    /**
     * Stores a value; null is cached too. Concurrent puts apply in the order that they reach the store, so after a
     * database write use {@link #invalidate}. A value that cannot be stored invalidates the key instead.
     */
    Delivery put(K key, @Nullable V value);

    /**
     * As {@link #put(Object, Object)}, with this TTL and no jitter. Zero or less invalidates the key, and null lets the
     * cache decide.
     */
    Delivery put(K key, @Nullable V value, @Nullable Duration ttl);

    /**
     * Invalidates the key's value. A load that has already begun cannot make its result current. Call it after the
     * database commit.
     */
    Delivery invalidate(K key);

    /** Invalidates each of these keys. */
    Delivery invalidateAll(Iterable<? extends K> keys);

    /** Invalidates every key of this cache. It costs about what {@link #invalidate} does; memory is freed later. */
    Delivery clear();

    /** As {@link #put(Object, Object)}, without blocking. The value is encoded before this returns. */
    CompletableFuture<Delivery> putAsync(K key, @Nullable V value);

    /** As {@link #put(Object, Object, Duration)}, without blocking. The value is encoded before this returns. */
    CompletableFuture<Delivery> putAsync(K key, @Nullable V value, @Nullable Duration ttl);

    /** As {@link #putAsync(Object, Object, Duration)}, with these tags beside those that the cache gives the value. */
    CompletableFuture<Delivery> putAsync(K key, @Nullable V value, @Nullable Duration ttl, Collection<String> tags);

    /** As {@link #invalidate}, without blocking. */
    CompletableFuture<Delivery> invalidateAsync(K key);

    /** As {@link #clear}, without blocking. */
    CompletableFuture<Delivery> clearAsync();

    /**
     * As {@link #clearAsync()}, for only the keys whose text is {@code <<scope>>} and then anything else, such as one
     * tenant's. A {@link KeyCodec} can give keys such a text.
     *
     * @throws IllegalArgumentException if the scope has a {@code >}, or over 120 characters
     */
    CompletableFuture<Delivery> clearAsync(String scope);

    /**
     * Loads the keys that are missing from the store or due for a reload, in batches of 200 on this thread. It also
     * fills the replicas and local copies of the keys that have them. Nodes that preheat the same keys share the loads.
     * A key that fails is named in the report, and does not stop the others.
     */
    PreheatReport<K> preheat(Iterable<? extends K> keys);

    /** As {@link #preheat(Iterable)}, with a report after each batch. */
    PreheatReport<K> preheat(Iterable<? extends K> keys, Consumer<PreheatReport<K>> progress);

    /**
     * Makes a key hot on every node for this long from now, however little it is read.
     *
     * @throws SeawallException if the store fails
     */
    void markHot(K key, Duration duration);

    /**
     * Ends a key's mark on every node. It stays hot if it is pinned or read enough.
     *
     * @throws SeawallException if the store fails
     */
    void unmarkHot(K key);

    /** Returns whether this node treats the key as hot. */
    boolean isHot(K key);

    /**
     * Returns this cache's hot keys and then its busiest other keys, each group by the fleet's reads. It asks the
     * store, and uses this node's own reads if that fails.
     */
    List<HotKey> hotKeys(int limit);

    /** Returns the settings in force. */
    CacheSettings settings();

    /** Returns this node's counts since it started. */
    CacheStats stats();
}
