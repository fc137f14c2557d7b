package io.seawall.internal.read;

import io.seawall.BulkLoader;
import io.seawall.CodecException;
import io.seawall.LoadException;
import io.seawall.Loader;
import io.seawall.ReadOptions;
import io.seawall.internal.support.Futures;
import io.seawall.internal.support.Text;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Scheduler;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Calls users' loaders on the current thread, counts the calls, and turns however they end into outcomes. */
final class Origin<K, V> {
    private final CacheState cache;
    private final Values<V> values;
    private final Scheduler scheduler;

    Origin(CacheState cache, Values<V> values) {
        this.cache = cache;
        this.values = values;
        this.scheduler = cache.environment().scheduler();
    }

    Outcome load(K key, EntryKey entry, Loader<K, V> loader, ReadOptions<V> options) {
        long start = scheduler.nanoTime();
        try (Nesting.Frame frame = cache.nesting().enter(Set.of(entry))) {
            V value = loader.load(key);
            succeeded(start);
            return outcomeOf(value, options);
        } catch (Throwable failure) {
            return failed(start, failure);
        }
    }

    void loadAsync(
            K key,
            EntryKey entry,
            Function<? super K, ? extends CompletionStage<? extends @Nullable V>> loader,
            ReadOptions<V> options,
            Consumer<Outcome> done) {
        long start = scheduler.nanoTime();
        try (Nesting.Frame frame = cache.nesting().enter(Set.of(entry))) {
            // The stage may complete on an I/O thread, where encoding must not run.
            Objects.requireNonNull(loader.apply(key), "An asynchronous loader must return a stage, not null")
                    .whenCompleteAsync(
                            (value, failure) -> {
                                if (failure == null) {
                                    succeeded(start);
                                    done.accept(outcomeOf(value, options));
                                } else {
                                    done.accept(failed(start, Futures.unwrap(failure)));
                                }
                            },
                            scheduler);
        } catch (Throwable failure) {
            done.accept(failed(start, failure));
        }
    }

    /** Makes one bulk load, and returns a function that gives each key's outcome. */
    Function<K, Outcome> loadAll(Set<K> keys, Set<EntryKey> entries, BulkLoader<K, V> loader) {
        long start = scheduler.nanoTime();
        try (Nesting.Frame frame = cache.nesting().enter(entries)) {
            Map<K, V> loaded = Objects.requireNonNull(
                    loader.loadAll(Collections.unmodifiableSet(keys)), "A bulk loader must return a map, not null");
            // The map is the user's code too, and may throw.
            Map<K, @Nullable V> asked = new HashMap<>();
            keys.forEach(key -> asked.put(key, loaded.get(key)));
            succeeded(start);
            return key -> outcomeOf(asked.get(key), ReadOptions.defaults());
        } catch (Throwable failure) {
            Outcome outcome = failed(start, failure);
            return key -> outcome;
        }
    }

    private Outcome outcomeOf(@Nullable V value, ReadOptions<V> options) {
        try {
            return new Outcome.Loaded(value, options.allowsStoring(value) ? values.encode(value) : vetoed(value));
        } catch (RuntimeException | Error failure) {
            return new Outcome.Failed(failure);
        }
    }

    private @Nullable Encoded vetoed(@Nullable V value) {
        try {
            return new Encoded(values.contentOf(value), 0);
        } catch (CodecException onlyNeededForSharing) {
            return null;
        }
    }

    private void succeeded(long start) {
        cache.counters().loadEnded(scheduler.nanoTime() - start, false);
    }

    private Outcome failed(long start, Throwable thrown) {
        cache.counters().loadEnded(scheduler.nanoTime() - start, true);
        Throwable failure = thrown instanceof RuntimeException || thrown instanceof Error
                ? thrown
                : new LoadException("The loader of cache " + Text.quote(cache.name()) + " threw " + thrown, thrown);
        if (thrown instanceof InterruptedException) {
            Thread.currentThread().interrupt();
        }
        return Thread.currentThread().isInterrupted() ? new Outcome.Abandoned(failure) : new Outcome.Failed(failure);
    }
}
