package io.seawall.internal;

import io.seawall.BulkLoader;
import io.seawall.CacheSettings;
import io.seawall.CacheStats;
import io.seawall.Delivery;
import io.seawall.HotKey;
import io.seawall.Loader;
import io.seawall.PreheatReport;
import io.seawall.ReadOptions;
import io.seawall.SeawallCache;
import io.seawall.internal.hot.HotKeys;
import io.seawall.internal.read.CacheState;
import io.seawall.internal.read.Keys;
import io.seawall.internal.read.Preheater;
import io.seawall.internal.read.Reader;
import io.seawall.internal.read.Writer;
import io.seawall.internal.support.Futures;
import io.seawall.internal.support.Text;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A {@link SeawallCache}: it supplies the cache's own loaders, and leaves the work to a reader and a writer. */
final class TypedCache<K, V> implements SeawallCache<K, V> {
    private final CacheState state;
    private final Keys<K> keys;
    private final HotKeys hotKeys;
    private final Reader<K, V> reader;
    private final Writer<K, V> writer;
    private final @Nullable Loader<K, V> loader;
    private final @Nullable BulkLoader<K, V> bulkLoader;

    TypedCache(
            CacheState state,
            Keys<K> keys,
            HotKeys hotKeys,
            Reader<K, V> reader,
            Writer<K, V> writer,
            @Nullable Loader<K, V> loader,
            @Nullable BulkLoader<K, V> bulkLoader) {
        this.state = state;
        this.keys = keys;
        this.hotKeys = hotKeys;
        this.reader = reader;
        this.writer = writer;
        this.loader = loader;
        this.bulkLoader = bulkLoader;
    }

    @Override
    public String name() {
        return state.name();
    }

    @Override
    public @Nullable V get(K key) {
        return reader.get(key, ownLoader(), ReadOptions.defaults());
    }

    @Override
    public @Nullable V get(K key, Loader<K, V> loader) {
        return get(key, loader, ReadOptions.defaults());
    }

    @Override
    public @Nullable V get(K key, Loader<K, V> loader, ReadOptions<V> options) {
        return reader.get(key, Objects.requireNonNull(loader, "loader"), Objects.requireNonNull(options, "options"));
    }

    @Override
    public @Nullable V getIfPresent(K key) {
        return reader.getOrDefault(key, null);
    }

    @Override
    public @Nullable V getOrDefault(K key, @Nullable V ifAbsent) {
        return reader.getOrDefault(key, ifAbsent);
    }

    @Override
    public CompletableFuture<@Nullable V> getOrDefaultAsync(K key, @Nullable V ifAbsent) {
        return reader.getOrDefaultAsync(key, ifAbsent);
    }

    @Override
    public Map<K, V> getAll(Iterable<? extends K> keys) {
        return bulkLoader != null ? reader.getAll(keys, bulkLoader) : reader.getEach(keys, ownLoader());
    }

    @Override
    public Map<K, V> getAll(Iterable<? extends K> keys, BulkLoader<K, V> loader) {
        return reader.getAll(keys, Objects.requireNonNull(loader, "loader"));
    }

    @Override
    public CompletableFuture<@Nullable V> getAsync(K key) {
        return reader.getAsync(key, ownLoader());
    }

    @Override
    public CompletableFuture<@Nullable V> getAsync(
            K key,
            Function<? super K, ? extends CompletionStage<? extends @Nullable V>> loader,
            ReadOptions<V> options) {
        return reader.getAsync(
                key, Objects.requireNonNull(loader, "loader"), Objects.requireNonNull(options, "options"));
    }

    @Override
    public @Nullable V refresh(K key) {
        return reader.refresh(key, ownLoader());
    }

    @Override
    public Delivery put(K key, @Nullable V value) {
        return Futures.resultOf(writer.put(key, value));
    }

    @Override
    public Delivery invalidate(K key) {
        return Futures.resultOf(writer.invalidate(key));
    }

    @Override
    public Delivery invalidateAll(Iterable<? extends K> keys) {
        return writer.invalidateAll(keys);
    }

    @Override
    public Delivery clear() {
        return Futures.resultOf(writer.clear());
    }

    @Override
    public CompletableFuture<Delivery> putAsync(K key, @Nullable V value) {
        return writer.offIoThread(writer.put(key, value));
    }

    @Override
    public CompletableFuture<Delivery> invalidateAsync(K key) {
        return writer.offIoThread(writer.invalidate(key));
    }

    @Override
    public CompletableFuture<Delivery> clearAsync() {
        return writer.offIoThread(writer.clear());
    }

    @Override
    public PreheatReport<K> preheat(Iterable<? extends K> keys) {
        return preheat(keys, report -> {});
    }

    @Override
    public PreheatReport<K> preheat(Iterable<? extends K> keys, Consumer<PreheatReport<K>> progress) {
        return new Preheater<>(reader, ownLoader(), bulkLoader).preheat(keys, progress);
    }

    @Override
    public void markHot(K key, Duration duration) {
        state.checkOpen();
        hotKeys.mark(keys.entryOf(key), duration);
    }

    @Override
    public void unmarkHot(K key) {
        state.checkOpen();
        hotKeys.unmark(keys.entryOf(key));
    }

    @Override
    public boolean isHot(K key) {
        return hotKeys.isHot(keys.entryOf(key));
    }

    @Override
    public List<HotKey> hotKeys(int limit) {
        return hotKeys.top(limit, name()::equals);
    }

    @Override
    public CacheSettings settings() {
        return state.settings();
    }

    @Override
    public CacheStats stats() {
        return state.stats();
    }

    @Override
    public String toString() {
        return "SeawallCache " + Text.quote(name());
    }

    private Loader<K, V> ownLoader() {
        if (loader == null) {
            throw new IllegalStateException("Cache " + Text.quote(name())
                    + " was built without a loader; pass one to build(loader), or to this read");
        }
        return loader;
    }
}
