package io.seawall.internal.loader;

import io.seawall.BulkLoader;
import io.seawall.LoadException;
import io.seawall.Loader;
import io.seawall.OverloadedException;
import io.seawall.ReadOptions;
import io.seawall.admin.SafeText;
import io.seawall.internal.stats.CacheCounters;
import io.seawall.internal.support.Environment;
import io.seawall.internal.support.Futures;
import io.seawall.internal.support.TaskRunner;
import io.seawall.internal.value.Outcome;
import io.seawall.internal.value.ValueMapper;
import io.seawall.spi.EntryKey;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Binds users' loaders to calls, runs them, counts the runs, and turns their results and exceptions into outcomes. */
public final class Loaders<K, V> {
    private final String cache;
    private final ValueMapper<V> values;
    private final Permits permits;
    private final NestedLoads nested;
    private final CacheCounters counters;
    private final Environment environment;

    /** A call of a loader, blocking or not, with its options. */
    private interface Invocation<K> {
        void run(K key, EntryKey entry, Consumer<Outcome> done);
    }

    public Loaders(
            String cache,
            ValueMapper<V> values,
            Permits permits,
            NestedLoads nested,
            CacheCounters counters,
            Environment environment) {
        this.cache = cache;
        this.values = values;
        this.permits = permits;
        this.nested = nested;
        this.counters = counters;
        this.environment = environment;
    }

    /** Throws if the node is closed, or if this thread is loading the key and so would wait for itself. */
    public void checkMayWaitFor(EntryKey key) {
        environment.lifecycle().checkOpen();
        nested.refuseRecursion(key);
    }

    /** Binds a loader to a runner, which is usually the caller's own thread. */
    public BoundLoader<K> blocking(Loader<K, V> loader, ReadOptions<V> options, TaskRunner runner) {
        return new Single(
                (key, entry, done) -> done.accept(load(key, entry, loader, options)),
                runner,
                environment::background,
                permitsOfThisThread(),
                options);
    }

    /** Binds a blocking loader to the node's executor, in the context that this thread has now. */
    public BoundLoader<K> onExecutor(Loader<K, V> loader, ReadOptions<V> options) {
        return onExecutor(options, (key, entry, done) -> done.accept(load(key, entry, loader, options)));
    }

    /** As {@link #onExecutor}, for a loader that returns a stage. */
    public BoundLoader<K> async(
            Function<? super K, ? extends CompletionStage<? extends @Nullable V>> loader, ReadOptions<V> options) {
        return onExecutor(options, (key, entry, done) -> loadAsync(key, entry, loader, options, done));
    }

    public BoundLoader<K> batch(BulkLoader<K, V> loader, TaskRunner runner) {
        return new BatchLoader<>(this, loader, runner, permitsOfThisThread());
    }

    BatchLoader<K, V> backgroundBatch(BulkLoader<K, V> loader) {
        return new BatchLoader<>(this, loader, environment.background(), permits);
    }

    /** Returns the outcome of a load that its executor rejected. */
    static Outcome refused(RuntimeException refusal) {
        return new Outcome.Abandoned(
                refusal instanceof RejectedExecutionException
                        ? new OverloadedException(
                                "The executor has no room for another load; give the node a larger one")
                        : refusal);
    }

    private BoundLoader<K> onExecutor(ReadOptions<V> options, Invocation<K> invocation) {
        TaskRunner pool = environment.background();
        return new Single(invocation, pool, () -> pool, permitsOfThisThread(), options);
    }

    private Permits permitsOfThisThread() {
        return Objects.requireNonNullElse(nested.lentPermit(), permits);
    }

    private Outcome load(K key, EntryKey entry, Loader<K, V> loader, ReadOptions<V> options) {
        long start = environment.now();
        try (NestedLoads.Frame frame = nested.enter(Set.of(entry))) {
            V value = loader.load(key);
            succeeded(start);
            return outcomeOf(value, options);
        } catch (Throwable failure) {
            return failed(start, failure);
        }
    }

    private void loadAsync(
            K key,
            EntryKey entry,
            Function<? super K, ? extends CompletionStage<? extends @Nullable V>> loader,
            ReadOptions<V> options,
            Consumer<Outcome> done) {
        long start = environment.now();
        try (NestedLoads.Frame frame = nested.enter(Set.of(entry))) {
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
                            environment.scheduler());
        } catch (Throwable failure) {
            done.accept(failed(start, failure));
        }
    }

    /** Makes one bulk load, and returns a function that gives each key's outcome. */
    Function<K, Outcome> loadAll(Set<K> keys, Set<EntryKey> entries, BulkLoader<K, V> loader) {
        long start = environment.now();
        try (NestedLoads.Frame frame = nested.enter(entries)) {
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
            return options.allowsStoring(value) ? values.encode(value) : values.encodeVetoed(value);
        } catch (RuntimeException | Error failure) {
            return new Outcome.Failed(failure);
        }
    }

    private void succeeded(long start) {
        counters.loadEnded(environment.now() - start, false);
    }

    private Outcome failed(long start, Throwable thrown) {
        counters.loadEnded(environment.now() - start, true);
        Throwable failure = thrown instanceof RuntimeException || thrown instanceof Error
                ? thrown
                : new LoadException("The loader of cache " + SafeText.quote(cache) + " threw " + thrown, thrown);
        if (thrown instanceof InterruptedException) {
            Thread.currentThread().interrupt();
        }
        return Thread.currentThread().isInterrupted() ? new Outcome.Abandoned(failure) : new Outcome.Failed(failure);
    }

    /** A loader of one key at a time. */
    private final class Single implements BoundLoader<K> {
        private final Invocation<K> invocation;
        private final TaskRunner runner;
        private final Supplier<TaskRunner> background;
        private final Permits source;
        private final ReadOptions<V> options;

        Single(
                Invocation<K> invocation,
                TaskRunner runner,
                Supplier<TaskRunner> background,
                Permits source,
                ReadOptions<V> options) {
            this.invocation = invocation;
            this.runner = runner;
            this.background = background;
            this.source = source;
            this.options = options;
        }

        @Override
        public Permits permits() {
            return source;
        }

        @Override
        public OptionalLong snapshotTime() {
            return options.snapshotTime();
        }

        @Override
        public void load(K key, EntryKey entry, Consumer<Outcome> done) {
            runner.run(() -> invocation.run(key, entry, done), refusal -> done.accept(refused(refusal)));
        }

        @Override
        public BoundLoader<K> inBackground() {
            // A background load is not nested in the caller's load, so it needs its own permit. It keeps the options,
            // as the loader may still read the caller's snapshot.
            return new Single(invocation, background.get(), background, permits, options);
        }
    }
}
