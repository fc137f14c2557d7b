package io.seawall.internal.read;

import io.seawall.SeawallException;
import io.seawall.internal.local.CacheKey;
import io.seawall.internal.local.Content;
import io.seawall.internal.local.Stamp;
import io.seawall.internal.read.Request.Hint;
import io.seawall.internal.read.Request.Kind;
import io.seawall.internal.support.Futures;
import io.seawall.spi.Entry;
import io.seawall.spi.StoredValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Brings one batch of keys into the store for nobody in particular: it looks, loads what is missing or due through the
 * keys' flights, and looks again. It decodes nothing, and counts no reads.
 */
final class Warming<K> {
    private final CacheState cache;
    private final Source<K> source;
    private final Consumer<Runnable> gather;
    private final Executor steps;
    private final int loadsAtOnce;

    /** One key, and what became of it. */
    static final class Item<K> {
        final K key;
        final CacheKey id;

        /** Why the key is not in the store, or why its reload failed. */
        volatile @Nullable Throwable failure;

        /** When its value is due for a reload. */
        volatile long dueAt = Entry.NEVER;

        /** Whether the store answered the last look. */
        volatile boolean seen;

        private volatile Answer.@Nullable Stored held;

        Item(K key, CacheKey id) {
            this.key = key;
            this.id = id;
        }
    }

    /** @param gather runs an action that starts several loads, so that the source can make one of them */
    Warming(CacheState cache, Source<K> source, Consumer<Runnable> gather, Executor steps, int loadsAtOnce) {
        this.cache = cache;
        this.source = source;
        this.gather = gather;
        this.steps = steps;
        this.loadsAtOnce = loadsAtOnce;
    }

    CompletableFuture<?> run(List<Item<K>> items) {
        return look(items)
                .thenComposeAsync(looked -> loadDue(items), steps)
                .thenComposeAsync(loaded -> fillReplicas(items), steps);
    }

    private CompletableFuture<?> look(List<Item<K>> items) {
        List<Stamp> stamps = items.stream()
                .map(item -> cache.copies().stamp(item.id.entry()))
                .toList();
        List<CompletableFuture<Entry>> replies =
                cache.home().readAll(items.stream().map(item -> item.id.entry()).toList());
        List<CompletableFuture<?>> noted = new ArrayList<>(items.size());
        for (int i = 0; i < items.size(); i++) {
            Item<K> item = items.get(i);
            Stamp asked = stamps.get(i);
            noted.add(replies.get(i).whenComplete((reply, failure) -> {
                item.seen = failure == null;
                if (item.seen) {
                    note(item, reply, asked);
                } else {
                    item.failure = Futures.unwrap(failure);
                }
            }));
        }
        return Futures.allEnded(noted);
    }

    private void note(Item<K> item, Entry reply, Stamp asked) {
        StoredValue value = reply.currentValue();
        if (value != null && value.payload() != null) {
            item.held = cache.consider(item.id, reply, new Content(value.payload()), asked, false);
            item.dueAt = item.held == null || value.payload().isDamaged() ? Entry.NEVER : value.refreshAt();
        } else {
            item.held = null;
            item.dueAt = Entry.NEVER;
        }
    }

    private CompletableFuture<?> loadDue(List<Item<K>> items) {
        long now = cache.environment().scheduler().nanoTime();
        List<Item<K>> due =
                items.stream().filter(item -> item.seen && item.dueAt <= now).toList();
        if (due.isEmpty()) {
            return CompletableFuture.completedFuture(true);
        }
        Queue<Item<K>> queue = new ConcurrentLinkedQueue<>(due);
        List<CompletableFuture<?>> lanes = new ArrayList<>();
        gather.accept(() -> {
            for (int lane = Math.min(loadsAtOnce, due.size()); lane > 0; lane--) {
                lanes.add(loadInTurn(queue));
            }
        });
        return Futures.allEnded(lanes).thenComposeAsync(loaded -> look(due), steps);
    }

    private CompletableFuture<?> loadInTurn(Queue<Item<K>> queue) {
        Item<K> item = queue.poll();
        if (item == null) {
            return CompletableFuture.completedFuture(true);
        }
        CompletableFuture<Answer> answered = new CompletableFuture<>();
        Answer.Stored held = item.held;
        Kind kind = held == null ? Kind.WARM : Kind.RELOAD;
        cache.join(
                item.id,
                new Request<>(
                        kind, item.key, source, Hint.MISSED, held, (answer, waited) -> answered.complete(answer)));
        return answered.thenComposeAsync(
                answer -> {
                    if (answer instanceof Answer.Failed failed) {
                        item.failure = failed.failure();
                    } else if (answer instanceof Answer.TimedOut timedOut) {
                        item.failure = timedOut.failure();
                    }
                    return loadInTurn(queue);
                },
                steps);
    }

    private CompletableFuture<?> fillReplicas(List<Item<K>> items) {
        List<CompletableFuture<?>> refills = new ArrayList<>();
        for (Item<K> item : items) {
            if (item.held != null) {
                refills.add(cache.replicas().refillAll(item.id.entry()));
            } else if (item.failure == null) {
                item.failure = new SeawallException("It was loaded but is not in the store: it changed meanwhile, "
                        + "is over max-value-size, or has a TTL of zero");
            }
        }
        return Futures.allEnded(refills);
    }
}
