package io.seawall.internal.journal;

import io.seawall.SeawallException;
import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import io.seawall.spi.EntryReader;
import io.seawall.spi.Payload;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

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

    /** As {@link #read} of each key, in one batch unless one of them is pending. */
    List<CompletableFuture<Entry>> readAll(List<EntryKey> wanted, EntryReader store) {
        long deliveriesBefore = journal.tagDeliveries();
        int lossesBefore = journal.losses();
        if (journal.hasPending() && wanted.stream().anyMatch(key -> journal.isPending(ChangeTarget.around(key)))) {
            return wanted.stream().map(key -> read(key, () -> store.read(key))).toList();
        }
        List<CompletableFuture<Entry>> replies = new ArrayList<>(store.readAll(wanted));
        for (int i = 0; i < replies.size(); i++) {
            EntryKey key = wanted.get(i);
            replies.set(i, check(key, replies.get(i), () -> store.read(key), deliveriesBefore, lossesBefore));
        }
        return replies;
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
