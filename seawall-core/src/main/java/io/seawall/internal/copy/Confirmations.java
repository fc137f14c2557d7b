package io.seawall.internal.copy;

import io.seawall.internal.journal.JournaledStore;
import io.seawall.internal.policy.Policies;
import io.seawall.internal.support.Environment;
import io.seawall.internal.value.Deadlines;
import io.seawall.spi.Entry;
import io.seawall.spi.StoredValue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Asks the store, in the background, whether copies' values are still current. The first few in each short window are
 * sent at once, one by one. The rest are collected and sent as one batch, off their readers' threads.
 */
public final class Confirmations {
    private static final long WINDOW = Duration.ofMillis(10).toNanos();
    private static final int SINGLES_PER_WINDOW = 4;

    /** Fetching a value this small costs less than a separate command for its header. */
    private static final int SMALL_VALUE = 2_048;

    private final LocalCopies copies;
    private final JournaledStore store;
    private final Policies policies;
    private final Environment environment;

    // A copy has one confirmation open at most, so this list is no larger than the cache.
    private List<LocalCopy> gathered = new ArrayList<>();
    private long windowEnd = Entry.NEVER;
    private int sentAlone;

    public Confirmations(LocalCopies copies, JournaledStore store, Policies policies, Environment environment) {
        this.copies = copies;
        this.store = store;
        this.policies = policies;
        this.environment = environment;
    }

    public void confirm(LocalCopy copy, long now) {
        copies.touch(copy);
        if (!gather(copy, now)) {
            sendAlone(copy);
        }
    }

    private synchronized boolean gather(LocalCopy copy, long now) {
        if (now >= windowEnd) {
            windowEnd = now + WINDOW;
            sentAlone = 0;
        }
        if (gathered.isEmpty()) {
            if (sentAlone++ < SINGLES_PER_WINDOW) {
                return false;
            }
            environment.scheduler().schedule(this::sendGathered, WINDOW);
        }
        return gathered.add(copy);
    }

    private void sendGathered() {
        List<LocalCopy> due;
        synchronized (this) {
            due = gathered;
            gathered = new ArrayList<>();
        }
        List<LocalCopy> small = new ArrayList<>(due.size());
        for (LocalCopy copy : due) {
            if (copy.encoded().payload().bytes().length <= SMALL_VALUE) {
                small.add(copy);
            } else {
                sendAlone(copy);
            }
        }
        if (small.isEmpty() || environment.lifecycle().isClosed()) {
            return;
        }
        List<ChangeSnapshot> asked = small.stream().map(this::snapshot).toList();
        List<CompletableFuture<Entry>> replies =
                store.readAll(small.stream().map(copy -> copy.key().entry()).toList());
        for (int i = 0; i < small.size(); i++) {
            onReply(small.get(i), asked.get(i), replies.get(i));
        }
    }

    private void sendAlone(LocalCopy copy) {
        ChangeSnapshot asked = snapshot(copy);
        onReply(copy, asked, store.peek(copy.key().entry()));
    }

    private ChangeSnapshot snapshot(LocalCopy copy) {
        return copies.snapshot(copy.key().entry());
    }

    private void onReply(LocalCopy copy, ChangeSnapshot asked, CompletableFuture<Entry> answer) {
        answer.whenComplete((reply, failure) -> {
            StoredValue current = reply == null ? null : reply.currentValue();
            if (failure != null) {
                copy.confirmationFailed();
            } else if (current != null && current.id() == copy.valueId()) {
                Deadlines deadlines = policies.of(copy.key().entry()).deadlinesOf(current);
                copies.confirm(copy, deadlines, asked);
                copy.countRoughly(policies.isOneOfManyHotKeys(copy.key().entry()));
            } else {
                copies.drop(copy);
            }
        });
    }
}
