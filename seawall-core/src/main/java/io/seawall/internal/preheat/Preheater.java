package io.seawall.internal.preheat;

import io.seawall.BulkLoader;
import io.seawall.CodecException;
import io.seawall.Loader;
import io.seawall.PreheatReport;
import io.seawall.ReadOptions;
import io.seawall.admin.PreheatDeclinedException;
import io.seawall.internal.key.CacheKey;
import io.seawall.internal.key.KeyMapper;
import io.seawall.internal.loader.BoundLoader;
import io.seawall.internal.loader.Loaders;
import io.seawall.internal.policy.Policies;
import io.seawall.internal.preheat.BatchWarmer.Item;
import io.seawall.internal.support.CallerThread;
import io.seawall.internal.support.Environment;
import io.seawall.internal.support.TaskRunner;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Warms lists of keys with a cache's own loaders, batch by batch. */
public record Preheater<K, V>(
        KeyMapper<K> keys,
        Loaders<K, V> loaders,
        Loader<K, V> loader,
        @Nullable BulkLoader<K, V> bulkLoader,
        BatchWarmer warmer,
        Policies policies,
        Environment environment) {
    private static final int BATCH = 200;

    /**
     * Without a bulk loader, a background preheat runs this many loads at once, and leaves readers half the permits.
     */
    private static final int BACKGROUND_LOADS = 4;

    /** Runs the loads on this thread. */
    public PreheatReport<K> preheat(Iterable<? extends K> wanted, Consumer<PreheatReport<K>> progress) {
        Set<K> distinct = new LinkedHashSet<>();
        wanted.forEach(distinct::add);
        List<Item<K>> items = new ArrayList<>(distinct.size());
        for (K key : distinct) {
            CacheKey id = keys.of(key);
            loaders.checkMayWaitFor(id.entry());
            items.add(new Item<>(key, id));
        }
        Map<K, Throwable> failures = new LinkedHashMap<>();
        try (CallerThread caller = new CallerThread()) {
            BoundLoader<K> bound = bind(caller);
            for (int from = 0; from < items.size(); from += BATCH) {
                List<Item<K>> batch = items.subList(from, Math.min(from + BATCH, items.size()));
                caller.await(warmer.warm(
                        batch, bound, bulkLoader != null ? BATCH : 1, step -> caller.run(step, gone -> {})));
                environment.lifecycle().checkOpen();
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

    /** As {@link #inBackground}, for texts that may not be valid keys. Returns the reason for each that failed. */
    CompletableFuture<Map<String, String>> failuresOf(List<String> texts) {
        Map<String, String> failures = new LinkedHashMap<>();
        List<String> valid = new ArrayList<>();
        for (String text : texts) {
            try {
                keys.format().parse(text);
                valid.add(text);
            } catch (CodecException invalid) {
                failures.put(text, String.valueOf(invalid.getMessage()));
            }
        }
        return inBackground(valid).thenApply(items -> {
            for (int i = 0; i < items.size(); i++) {
                Throwable failure = items.get(i).failure;
                if (failure != null) {
                    failures.put(valid.get(i), failure.toString());
                }
            }
            return failures;
        });
    }

    /** Runs the loads on the node's executor, for keys given as their stored text. */
    CompletableFuture<List<Item<K>>> inBackground(List<String> texts) {
        // Parsing a key runs its constructor, and the caller may hold a lock or be the store's I/O thread.
        return CompletableFuture.completedFuture(texts).thenComposeAsync(this::warmOnPool, environment.scheduler());
    }

    private CompletableFuture<List<Item<K>>> warmOnPool(List<String> texts) {
        List<Item<K>> items = new ArrayList<>(texts.size());
        for (String text : texts) {
            K key = keys.format().parse(text);
            items.add(new Item<>(key, keys.of(key)));
        }
        int loadsAtOnce = bulkLoader != null
                ? BATCH
                : Math.max(1, Math.min(BACKGROUND_LOADS, policies.settings().maxLoads() / 2));
        // No reader asked for this, so there is no context to carry.
        BoundLoader<K> bound = bind(environment.onExecutor());
        CompletableFuture<?> done = CompletableFuture.completedFuture(true);
        for (int from = 0; from < items.size(); from += BATCH) {
            List<Item<K>> batch = items.subList(from, Math.min(from + BATCH, items.size()));
            done = done.thenCompose(previous -> warmer.warm(batch, bound, loadsAtOnce, environment.scheduler()));
        }
        return done.thenApply(last -> items);
    }

    private BoundLoader<K> bind(TaskRunner runner) {
        return bulkLoader != null
                ? loaders.batch(bulkLoader, ReadOptions.defaults(), runner)
                : loaders.blocking(
                        this::loadOrDecline,
                        ReadOptions.<V>defaults().storeIf(value -> !(value instanceof PreheatDeclinedException)),
                        runner);
    }

    /** A refusal travels as a value that may not be stored, since such a value reaches no other caller. */
    @SuppressWarnings("unchecked")
    private @Nullable V loadOrDecline(K key) throws Exception {
        try {
            return loader.load(key);
        } catch (PreheatDeclinedException declined) {
            return (V) declined;
        }
    }
}
