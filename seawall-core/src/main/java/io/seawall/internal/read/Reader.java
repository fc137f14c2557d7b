package io.seawall.internal.read;

import io.seawall.BulkLoader;
import io.seawall.Codec;
import io.seawall.Loader;
import io.seawall.OverloadedException;
import io.seawall.ReadOptions;
import io.seawall.internal.local.CacheKey;
import io.seawall.internal.local.Copy;
import io.seawall.internal.local.LocalCopies;
import io.seawall.internal.read.Request.Kind;
import io.seawall.internal.read.SingleSource.LoaderCall;
import io.seawall.internal.support.CallerThread;
import io.seawall.internal.support.TaskRunner;
import io.seawall.internal.support.Text;
import io.seawall.spi.Scheduler;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Starts a cache's reads. It answers a local hit itself, and makes a {@link Read} of anything else. */
public final class Reader<K, V> {
    /** Blocking reads are bounded by their threads; this bounds the others. */
    private static final int MAX_ASYNC_READS = 100_000;

    private static final Object MISS = new Object();

    final CacheState cache;
    final Keys<K> keys;
    final Values<V> values;
    final Origin<K, V> origin;
    final @Nullable Function<? super K, ? extends @Nullable V> fallback;

    private final Codec<V> codec;
    private final LocalCopies copies;
    private final Counters counters;
    private final Scheduler scheduler;
    private final AtomicInteger asyncReads = new AtomicInteger();

    public Reader(
            CacheState cache,
            Keys<K> keys,
            Values<V> values,
            @Nullable Function<? super K, ? extends @Nullable V> fallback) {
        this.cache = cache;
        this.keys = keys;
        this.values = values;
        this.origin = new Origin<>(cache, values);
        this.fallback = fallback;
        this.codec = values.codec();
        this.copies = cache.copies();
        this.counters = cache.counters();
        this.scheduler = cache.environment().scheduler();
    }

    public @Nullable V get(K key, Loader<K, V> loader, ReadOptions<V> options) {
        Object hit = localHit(key);
        return hit != MISS ? cast(hit) : await(loadable(key), key, blocking(loader, options), options, Kind.GET);
    }

    public @Nullable V getOrDefault(K key, @Nullable V ifAbsent) {
        try (CallerThread caller = new CallerThread()) {
            return caller.await(peek(key, ifAbsent, TaskRunner.on(caller)));
        }
    }

    public CompletableFuture<@Nullable V> getOrDefaultAsync(K key, @Nullable V ifAbsent) {
        return bounded(() -> peek(key, ifAbsent, TaskRunner.on(scheduler)));
    }

    public @Nullable V refresh(K key, Loader<K, V> loader) {
        ReadOptions<V> options = ReadOptions.defaults();
        return await(loadable(key), key, blocking(loader, options), options, Kind.REFRESH);
    }

    public Map<K, V> getAll(Iterable<? extends K> wanted, BulkLoader<K, V> loader) {
        return new BulkRead<>(this).withBulkLoader(wanted, loader);
    }

    public Map<K, V> getEach(Iterable<? extends K> wanted, Loader<K, V> loader) {
        return new BulkRead<>(this).withLoader(wanted, loader);
    }

    public CompletableFuture<@Nullable V> getAsync(K key, Loader<K, V> loader) {
        Object hit = localHit(key);
        ReadOptions<V> options = ReadOptions.defaults();
        return hit != MISS
                ? CompletableFuture.completedFuture(cast(hit))
                : start(key, blocking(loader, options), options);
    }

    public CompletableFuture<@Nullable V> getAsync(
            K key,
            Function<? super K, ? extends CompletionStage<? extends @Nullable V>> loader,
            ReadOptions<V> options) {
        Object hit = localHit(key);
        return hit != MISS
                ? CompletableFuture.completedFuture(cast(hit))
                : start(key, (same, entry, done) -> origin.loadAsync(same, entry, loader, options, done), options);
    }

    /** The hot path: one lookup, one clock read, no allocation. It leaves reloads and troubles to a {@link Read}. */
    private @Nullable Object localHit(K key) {
        Copy copy = copies.find(keys.localOf(key));
        if (copy == null) {
            return MISS;
        }
        long now = scheduler.nanoTime();
        if (!copy.isQuiet(now) && !confirm(copy, now)) {
            return MISS;
        }
        Object value = copy.sharedInstance(codec);
        if (value == null) {
            value = decode(copy);
            if (value == MISS) {
                return MISS;
            }
        }
        cache.countHit(copy);
        if (now >= copy.freshUntil()) {
            counters.staleServed.increment();
        }
        return value;
    }

    private @Nullable Object decode(Copy copy) {
        try {
            V value = values.decode(copy.content());
            copy.noteSharedInstance();
            return value;
        } catch (Exception unreadable) {
            return MISS;
        }
    }

    /** Has a copy confirmed if that is due, and returns whether nothing else is. */
    private boolean confirm(Copy copy, long now) {
        if (copy.isTrusted(now) && copy.takeChore(now, false) == Copy.Chore.CONFIRM) {
            cache.confirmations().confirm(copy, now);
        }
        return copy.isQuiet(now);
    }

    private @Nullable V await(CacheKey id, K key, LoaderCall<K> call, ReadOptions<V> options, Kind kind) {
        try (CallerThread caller = new CallerThread()) {
            TaskRunner runner = TaskRunner.on(caller);
            Read<K, V> read = new Read<>(this, key, id, sourceOn(runner, call, options.snapshotTime()), runner);
            read.start(kind);
            return caller.await(read.result);
        }
    }

    private CompletableFuture<@Nullable V> peek(K key, @Nullable V ifAbsent, TaskRunner caller) {
        cache.checkOpen();
        LoaderCall<K> never = (unused, entry, done) -> {
            throw new AssertionError("A peek does not load");
        };
        Read<K, V> read = new Read<>(this, key, keys.of(key), sourceOn(caller, never, OptionalLong.empty()), caller);
        read.peek(ifAbsent);
        return read.result;
    }

    private CompletableFuture<@Nullable V> start(K key, LoaderCall<K> call, ReadOptions<V> options) {
        CacheKey id = loadable(key);
        TaskRunner pool = cache.environment().background();
        Source<K> source =
                new SingleSource<>(cache, call, pool, () -> pool, permitsOfThisThread(), options.snapshotTime());
        return bounded(() -> {
            Read<K, V> read = new Read<>(this, key, id, source, TaskRunner.on(scheduler));
            read.start(Kind.GET);
            return read.result;
        });
    }

    private CompletableFuture<@Nullable V> bounded(Supplier<CompletableFuture<@Nullable V>> read) {
        if (asyncReads.get() >= MAX_ASYNC_READS) {
            return CompletableFuture.failedFuture(new OverloadedException(MAX_ASYNC_READS
                    + " asynchronous reads of cache " + Text.quote(cache.name())
                    + " are already waiting; start fewer at a time"));
        }
        CompletableFuture<@Nullable V> started = read.get();
        asyncReads.incrementAndGet();
        // The caller gets a future of its own, so that cancelling it does not free a place that is still in use.
        CompletableFuture<@Nullable V> result = new CompletableFuture<>();
        started.whenComplete((value, failure) -> {
            asyncReads.decrementAndGet();
            if (failure == null) {
                result.complete(value);
            } else {
                result.completeExceptionally(failure);
            }
        });
        return result;
    }

    /** Names a key that this thread may wait for. */
    CacheKey loadable(K key) {
        cache.checkOpen();
        CacheKey id = keys.of(key);
        cache.nesting().refuseRecursion(id.entry());
        return id;
    }

    LoaderCall<K> blocking(Loader<K, V> loader, ReadOptions<V> options) {
        return (key, entry, done) -> done.accept(origin.load(key, entry, loader, options));
    }

    Source<K> sourceOn(TaskRunner caller, LoaderCall<K> call, OptionalLong snapshotTime) {
        return new SingleSource<>(
                cache, call, caller, cache.environment()::background, permitsOfThisThread(), snapshotTime);
    }

    Permits permitsOfThisThread() {
        return Objects.requireNonNullElse(cache.nesting().lentPermit(), cache.permits());
    }

    @SuppressWarnings("unchecked") // Anything but MISS came from this cache's codec.
    private @Nullable V cast(@Nullable Object hit) {
        return (V) hit;
    }
}
