package io.seawall.internal.journal;

import io.seawall.SeawallException;
import io.seawall.internal.support.Futures;
import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Payload;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Sends the commands whose replies a node relies on, so that none can lack a change that the node has made. */
record JournaledReads(Journal journal) {
    /** Sends a command about a key. It fails if the reply might lack a change made on this node. */
    <T> CompletableFuture<T> ask(EntryKey key, Supplier<CompletableFuture<T>> command) {
        int lossesBefore = journal.losses();
        return failIfChangeLost(
                () -> ChangeTarget.around(key),
                lossesBefore,
                journal.hasPending() ? journal.afterPending(ChangeTarget.around(key), command) : command.get());
    }

    /** As {@link #ask(EntryKey, Supplier)}, for a command about these targets. */
    <T> CompletableFuture<T> ask(List<ChangeTarget> targets, Supplier<CompletableFuture<T>> command) {
        int lossesBefore = journal.losses();
        return failIfChangeLost(() -> targets, lossesBefore, journal.afterPending(targets, command));
    }

    /** As {@link #ask}, for a command that returns an entry and can be repeated. It also covers the value's tags. */
    CompletableFuture<Entry> read(EntryKey key, Supplier<CompletableFuture<Entry>> command) {
        long deliveriesBefore = journal.tagDeliveries();
        int lossesBefore = journal.losses();
        CompletableFuture<Entry> reply =
                journal.hasPending() ? journal.afterPending(ChangeTarget.around(key), command) : command.get();
        return check(key, reply, command, deliveriesBefore, lossesBefore);
    }

    /** As {@link #read} of each key, in one batch unless one of them is pending. It completes when all have ended. */
    CompletableFuture<List<CompletableFuture<Entry>>> readAll(
            List<EntryKey> wanted,
            Supplier<List<CompletableFuture<Entry>>> batch,
            Function<EntryKey, CompletableFuture<Entry>> alone) {
        long deliveriesBefore = journal.tagDeliveries();
        int lossesBefore = journal.losses();
        if (journal.hasPending() && wanted.stream().anyMatch(key -> journal.isPending(ChangeTarget.around(key)))) {
            return ended(wanted.stream()
                    .map(key -> read(key, () -> alone.apply(key)))
                    .toList());
        }
        return ended(batch.get()).thenCompose(replies -> {
            // In this order, since a delivery is counted before it stops being pending.
            if (!journal.hasPending()
                    && journal.tagDeliveries() == deliveriesBefore
                    && journal.losses() == lossesBefore) {
                return CompletableFuture.completedFuture(replies);
            }
            return ended(IntStream.range(0, wanted.size())
                    .mapToObj(i -> check(
                            wanted.get(i),
                            replies.get(i),
                            () -> alone.apply(wanted.get(i)),
                            deliveriesBefore,
                            lossesBefore))
                    .toList());
        });
    }

    private static CompletableFuture<List<CompletableFuture<Entry>>> ended(List<CompletableFuture<Entry>> replies) {
        return Futures.allEnded(replies).thenApply(all -> replies);
    }

    private <T> CompletableFuture<T> failIfChangeLost(
            Supplier<List<ChangeTarget>> targets, int lossesBefore, CompletableFuture<T> reply) {
        return reply.thenApply(result -> {
            requireNoLoss(targets, lossesBefore);
            return result;
        });
    }

    private void requireNoLoss(Supplier<List<ChangeTarget>> targets, int lossesBefore) {
        if (journal.losses() != lossesBefore && journal.changedRecently(targets.get())) {
            throw new SeawallException("The store may have lost a change to the key while it was being read");
        }
    }

    /** Only the reply shows the tags, so a read that went ahead of a change to one of them is made again. */
    private CompletableFuture<Entry> check(
            EntryKey key,
            CompletableFuture<Entry> reply,
            Supplier<CompletableFuture<Entry>> command,
            long deliveriesBefore,
            int lossesBefore) {
        return reply.thenCompose(entry -> {
            requireNoLoss(() -> ChangeTarget.around(key), lossesBefore);
            Payload payload = entry.value() == null ? null : entry.value().payload();
            if (payload == null || payload.tags().isEmpty()) {
                return reply;
            }
            List<ChangeTarget> tags = ChangeTarget.ofTags(payload.tags());
            return journal.wentAheadOf(tags, deliveriesBefore)
                    ? journal.afterPending(tags, () -> read(key, command))
                    : failIfChangeLost(() -> tags, lossesBefore, reply);
        });
    }
}
