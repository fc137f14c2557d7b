package io.seawall.internal.copy;

import io.seawall.internal.journal.JournaledStore;
import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Watch;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Watches the entries whose replicas this node reads. A store that can watch says nothing of other keys, and the node
 * would go on reading a replica from before a change.
 */
final class EntryWatches {
    private static final long RETRY = Duration.ofMillis(100).toNanos();

    private final JournaledStore store;
    /** Only hot keys have replicas, which bounds this. */
    private final Map<EntryKey, Watched> byKey = new ConcurrentHashMap<>();

    /** @param since any write to the entry from this time on ends the reply's watch */
    private record Watched(long since, long askedAt, CompletableFuture<@Nullable Watch> reply) {
        boolean hasEnded() {
            Watch watch = reply.getNow(null);
            return watch != null && !watch.isIntact();
        }

        boolean needsRetry(long now) {
            return now >= askedAt + RETRY && reply.isDone() && reply.getNow(null) == null;
        }
    }

    EntryWatches(JournaledStore store) {
        this.store = store;
    }

    /** Returns a time after which the entry has had no write that this node knows of, and watches it if it must. */
    long unwrittenSince(EntryKey key, long now) {
        if (!store.canWatch()) {
            return Entry.NEVER;
        }
        Watched known = byKey.get(key);
        if (known != null && !known.hasEnded() && !known.needsRetry(now)) {
            return known.since;
        }
        Watched next =
                new Watched(known == null || known.hasEnded() ? now : known.since, now, new CompletableFuture<>());
        if (known == null ? byKey.putIfAbsent(key, next) == null : byKey.replace(key, known, next)) {
            store.peek(key).whenComplete((entry, failure) -> next.reply.complete(entry == null ? null : entry.watch()));
        }
        return next.since;
    }

    void forget(EntryKey key) {
        byKey.remove(key);
    }
}
