package io.seawall.internal.cache;

import io.seawall.BulkLoader;
import io.seawall.Loader;
import io.seawall.ReadOptions;
import io.seawall.internal.copy.ChangeSnapshot;
import io.seawall.internal.copy.LocalCopies;
import io.seawall.internal.copy.ReplicaReader;
import io.seawall.internal.flight.Goal;
import io.seawall.internal.flight.LastRead;
import io.seawall.internal.journal.JournaledStore;
import io.seawall.internal.key.CacheKey;
import io.seawall.internal.key.KeyMapper;
import io.seawall.internal.loader.BoundLoader;
import io.seawall.internal.loader.Loaders;
import io.seawall.internal.support.CallerThread;
import io.seawall.internal.support.TaskRunner;
import io.seawall.internal.value.Outcome;
import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads many keys: local copies and replicas first, then the store in one command, then the flights of the misses. */
public record BulkReader<K, V>(
        KeyMapper<K> keys,
        CacheReader<K, V> reader,
        Loaders<K, V> loaders,
        LocalCopies copies,
        ReplicaReader replicas,
        JournaledStore store) {
    /** Keeps a bulk load within what databases take in one IN list, and its commands within the store's queue. */
    private static final int CHUNK = 1_000;

    Map<K, V> getAll(Iterable<? extends K> wanted, BulkLoader<K, V> loader) {
        return read(wanted, runner -> loaders.batch(loader, runner), false);
    }

    Map<K, V> getEach(Iterable<? extends K> wanted, Loader<K, V> loader) {
        return read(wanted, runner -> loaders.blocking(loader, ReadOptions.defaults(), runner), true);
    }

    /** @param oneByOne whether loads run in turn, so that a key must not take its lease before its turn */
    private Map<K, V> read(Iterable<? extends K> wanted, Function<TaskRunner, BoundLoader<K>> bind, boolean oneByOne) {
        Set<K> distinct = new LinkedHashSet<>();
        wanted.forEach(distinct::add);
        List<K> all = new ArrayList<>(distinct);
        Map<K, V> found = new LinkedHashMap<>();
        try (CallerThread caller = new CallerThread()) {
            BoundLoader<K> loader = bind.apply(caller);
            for (int from = 0; from < all.size(); from += CHUNK) {
                List<K> chunk = all.subList(from, Math.min(from + CHUNK, all.size()));
                List<CacheReader<K, V>.Read> reads = new ArrayList<>(chunk.size());
                for (K key : chunk) {
                    CacheKey id = keys.of(key);
                    loaders.checkMayWaitFor(id.entry());
                    reads.add(reader.newRead(Goal.GET, key, id, loader, ReadOptions.defaults(), caller));
                }
                loader.gather(() -> readStore(tryCopies(reads, caller), caller, oneByOne));
                for (int i = 0; i < chunk.size(); i++) {
                    V value = caller.await(reads.get(i).result);
                    if (value != null) {
                        found.put(chunk.get(i), value);
                    }
                }
            }
        }
        return found;
    }

    /** Serves what local copies and replicas can, and returns the rest. */
    private List<CacheReader<K, V>.Read> tryCopies(List<CacheReader<K, V>.Read> reads, CallerThread caller) {
        List<CacheReader<K, V>.Read> missed = new ArrayList<>(reads.size());
        Map<CacheReader<K, V>.Read, CompletableFuture<Outcome.@Nullable Cached>> asked = new HashMap<>();
        for (CacheReader<K, V>.Read read : reads) {
            if (!read.tryCopy()) {
                missed.add(read);
                asked.computeIfAbsent(read, same -> replicas.tryRead(read.id));
            }
        }
        Set<CacheReader<K, V>.Read> served = new HashSet<>();
        asked.forEach((read, reply) -> {
            Outcome.Cached replica = caller.await(reply);
            if (replica != null) {
                served.add(read);
                read.resume(replica, LastRead.NEEDED);
            }
        });
        missed.removeAll(served);
        return missed;
    }

    private void readStore(List<CacheReader<K, V>.Read> reads, CallerThread caller, boolean oneByOne) {
        if (reads.isEmpty()) {
            return;
        }
        List<EntryKey> entries = reads.stream().map(read -> read.id.entry()).toList();
        List<ChangeSnapshot> asked = entries.stream().map(copies::snapshot).toList();
        List<CompletableFuture<Entry>> replies = store.readAll(entries);
        replies.forEach(caller::awaitEnd);
        for (int i = 0; i < reads.size(); i++) {
            CacheReader<K, V>.Read read = reads.get(i);
            if (replies.get(i).isCompletedExceptionally()) {
                read.resume(null, LastRead.FAILED);
            } else {
                read.resume(copies.learn(read.id, replies.get(i).join(), asked.get(i), true), LastRead.DONE);
            }
            if (oneByOne) {
                caller.await(read.result);
            }
        }
    }
}
