package io.seawall.internal.read;

import io.seawall.BulkLoader;
import io.seawall.CodecException;
import io.seawall.Loader;
import io.seawall.PreheatReport;
import io.seawall.ReadOptions;
import io.seawall.internal.read.Warming.Item;
import io.seawall.internal.support.CallerThread;
import io.seawall.internal.support.TaskRunner;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Warms lists of keys with a cache's own loaders, batch by batch. */
public final class Preheater<K, V> {
    private static final int BATCH = 200;

    /** Without a bulk loader, a background preheat runs this many loads at once, and leaves readers half the permits. */
    private static final int BACKGROUND_LOADS = 4;

    private final Reader<K, V> reader;
    private final CacheState cache;
    private final Loader<K, V> loader;
    private final @Nullable BulkLoader<K, V> bulkLoader;

    public Preheater(Reader<K, V> reader, Loader<K, V> loader, @Nullable BulkLoader<K, V> bulkLoader) {
        this.reader = reader;
        this.cache = reader.cache;
        this.loader = loader;
        this.bulkLoader = bulkLoader;
    }

    /** Runs the loads on this thread. */
    public PreheatReport<K> preheat(Iterable<? extends K> keys, Consumer<PreheatReport<K>> progress) {
        Set<K> distinct = new LinkedHashSet<>();
        keys.forEach(distinct::add);
        List<Item<K>> items = new ArrayList<>(distinct.size());
        distinct.forEach(key -> items.add(new Item<>(key, reader.loadable(key))));
        Map<K, Throwable> failures = new LinkedHashMap<>();
        try (CallerThread caller = new CallerThread()) {
            Warming<K> warming = warming(TaskRunner.on(caller), reader.permitsOfThisThread(), caller, 1);
            for (int from = 0; from < items.size(); from += BATCH) {
                List<Item<K>> batch = items.subList(from, Math.min(from + BATCH, items.size()));
                caller.await(warming.run(batch));
                cache.checkOpen();
                for (Item<K> item : batch) {
                    Throwable failure = item.failure;
                    if (failure != null) {
                        failures.put(item.key, failure);
                    }
                }
                progress.accept(new PreheatReport<>(items.size(), from + batch.size(), failures));
            }
        }
        return new PreheatReport<>(items.size(), items.size(), failures);
    }

    /** As {@link #inBackground}, for texts that may be no keys at all; gives the reason for each that failed. */
    CompletableFuture<Map<String, String>> failuresOf(List<String> texts) {
        Map<String, String> failures = new LinkedHashMap<>();
        List<String> fit = new ArrayList<>();
        for (String text : texts) {
            try {
                reader.keys.format().parse(text);
                fit.add(text);
            } catch (CodecException unfit) {
                failures.put(text, String.valueOf(unfit.getMessage()));
            }
        }
        return inBackground(fit).thenApply(items -> {
            for (int i = 0; i < items.size(); i++) {
                Throwable failure = items.get(i).failure;
                if (failure != null) {
                    failures.put(fit.get(i), failure.toString());
                }
            }
            return failures;
        });
    }

    /** Runs the loads on the node's executor, for keys given as their stored text. */
    CompletableFuture<List<Item<K>>> inBackground(List<String> texts) {
        // Reading a key runs its constructor, and the caller may hold a lock or be the store's I/O thread.
        return CompletableFuture.completedFuture(texts)
                .thenComposeAsync(this::warmOnPool, cache.environment().scheduler());
    }

    private CompletableFuture<List<Item<K>>> warmOnPool(List<String> texts) {
        List<Item<K>> items = new ArrayList<>(texts.size());
        for (String text : texts) {
            K key = reader.keys.format().parse(text);
            items.add(new Item<>(key, reader.keys.of(key)));
        }
        int loadsAtOnce =
                Math.max(1, Math.min(BACKGROUND_LOADS, cache.settings().maxLoads() / 2));
        // No reader asked for this, so there is no context to carry.
        TaskRunner pool = TaskRunner.on(cache.environment().executor());
        Warming<K> warming = warming(pool, cache.permits(), cache.environment().scheduler(), loadsAtOnce);
        CompletableFuture<?> done = CompletableFuture.completedFuture(true);
        for (int from = 0; from < items.size(); from += BATCH) {
            List<Item<K>> batch = items.subList(from, Math.min(from + BATCH, items.size()));
            done = done.thenCompose(previous -> warming.run(batch));
        }
        return done.thenApply(last -> items);
    }

    private Warming<K> warming(TaskRunner runner, Permits permits, Executor steps, int loadsAtOnce) {
        if (bulkLoader != null) {
            Batch<K, V> batch = new Batch<>(cache, reader.origin, bulkLoader, runner, permits);
            return new Warming<>(cache, batch, batch::gather, steps, BATCH);
        }
        Source<K> single = new SingleSource<>(
                cache,
                reader.blocking(loader, ReadOptions.defaults()),
                runner,
                () -> runner,
                permits,
                OptionalLong.empty());
        return new Warming<>(cache, single, Runnable::run, steps, loadsAtOnce);
    }
}
