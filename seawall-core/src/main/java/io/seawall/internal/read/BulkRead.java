package io.seawall.internal.read;

import io.seawall.BulkLoader;
import io.seawall.Loader;
import io.seawall.ReadOptions;
import io.seawall.internal.local.CacheKey;
import io.seawall.internal.local.Stamp;
import io.seawall.internal.read.Request.Kind;
import io.seawall.internal.support.CallerThread;
import io.seawall.internal.support.TaskRunner;
import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One call of {@code getAll}: local copies, then one read of the store, then the flights of the keys that missed. */
final class BulkRead<K, V> {
    /** Keeps a bulk load within what databases take in one IN list, and its commands within the store's queue. */
    private static final int CHUNK = 1_000;

    private final Reader<K, V> reader;
    private final CacheState cache;
    private final CallerThread caller = new CallerThread();
    private final TaskRunner runner = TaskRunner.on(caller);
    private final Map<K, V> found = new LinkedHashMap<>();

    BulkRead(Reader<K, V> reader) {
        this.reader = reader;
        this.cache = reader.cache;
    }

    Map<K, V> withBulkLoader(Iterable<? extends K> keys, BulkLoader<K, V> loader) {
        Batch<K, V> batch = new Batch<>(cache, reader.origin, loader, runner, reader.permitsOfThisThread());
        return readInChunks(keys, batch, batch::gather, false);
    }

    Map<K, V> withLoader(Iterable<? extends K> keys, Loader<K, V> loader) {
        Source<K> source =
                reader.sourceOn(runner, reader.blocking(loader, ReadOptions.defaults()), OptionalLong.empty());
        return readInChunks(keys, source, Runnable::run, true);
    }

    /** @param oneByOne whether loads run in turn, so that no lease may be taken before its turn has come */
    private Map<K, V> readInChunks(
            Iterable<? extends K> keys, Source<K> source, Consumer<Runnable> gather, boolean oneByOne) {
        Set<K> distinct = new LinkedHashSet<>();
        keys.forEach(distinct::add);
        List<K> all = new ArrayList<>(distinct);
        try (caller) {
            for (int from = 0; from < all.size(); from += CHUNK) {
                List<K> chunk = all.subList(from, Math.min(from + CHUNK, all.size()));
                List<Read<K, V>> reads = new ArrayList<>(chunk.size());
                for (K key : chunk) {
                    CacheKey id = reader.loadable(key);
                    reads.add(new Read<>(reader, key, id, source, runner));
                }
                gather.accept(() -> start(reads, oneByOne));
                collect(chunk, reads);
            }
        }
        return found;
    }

    private void start(List<Read<K, V>> reads, boolean oneByOne) {
        List<Read<K, V>> missed = tryCopies(reads);
        List<EntryKey> entries = missed.stream().map(read -> read.id.entry()).toList();
        List<Stamp> stamps = entries.stream().map(cache.copies()::stamp).toList();
        if (missed.isEmpty()) {
            return;
        }
        List<CompletableFuture<Entry>> replies = cache.home().readAll(entries);
        replies.forEach(caller::awaitEnd);
        for (int i = 0; i < missed.size(); i++) {
            CompletableFuture<Entry> reply = replies.get(i);
            missed.get(i).resume(reply.isCompletedExceptionally() ? null : reply.join(), stamps.get(i));
            if (oneByOne) {
                caller.await(missed.get(i).result);
            }
        }
    }

    /** Serves what local copies and replicas can, and returns the rest, so that those go home together. */
    private List<Read<K, V>> tryCopies(List<Read<K, V>> reads) {
        List<Read<K, V>> missed = new ArrayList<>(reads.size());
        Map<Read<K, V>, CompletableFuture<Answer.@Nullable Stored>> replicas = new HashMap<>();
        for (Read<K, V> read : reads) {
            if (!read.tryCopy(Kind.GET)) {
                missed.add(read);
                int index = cache.replicas().choose(read.id.entry());
                if (index != ReplicaReads.HOME) {
                    replicas.put(read, cache.replicas().read(read.id, index));
                }
            }
        }
        Set<Read<K, V>> served = new HashSet<>();
        replicas.forEach((read, reply) -> {
            Answer.Stored replica = caller.await(reply);
            if (replica != null) {
                served.add(read);
                read.resume(replica);
            }
        });
        missed.removeAll(served);
        return missed;
    }

    private void collect(List<K> keys, List<Read<K, V>> reads) {
        for (int i = 0; i < keys.size(); i++) {
            V value = caller.await(reads.get(i).result);
            if (value != null) {
                found.put(keys.get(i), value);
            }
        }
    }
}
