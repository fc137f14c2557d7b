package io.seawall.internal.read;

import io.seawall.internal.local.Copy;
import io.seawall.internal.local.Deadlines;
import io.seawall.internal.local.Stamp;
import io.seawall.spi.Entry;
import io.seawall.spi.Scheduler;
import io.seawall.spi.StoredValue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Asks the store, in the background, whether copies' values are still current. A few are asked about at once and one by
 * one. When thousands of copies are in use, the rest are gathered for a moment and go together, off their readers'
 * threads.
 */
final class Confirmations {
    private static final long MOMENT = Duration.ofMillis(10).toNanos();
    private static final int ALONE_PER_MOMENT = 4;

    /** Fetching a value this small costs less than a command of its own that leaves it out. */
    private static final int SMALL_VALUE = 2_048;

    private final CacheState cache;
    private final Scheduler scheduler;

    // A copy asks once until it is answered, so this holds no more than the cache does.
    private List<Copy> gathered = new ArrayList<>();
    private long momentEnd = Entry.NEVER;
    private int sentAlone;

    Confirmations(CacheState cache, Scheduler scheduler) {
        this.cache = cache;
        this.scheduler = scheduler;
    }

    void confirm(Copy copy, long now) {
        cache.copies().touch(copy);
        if (!gather(copy, now)) {
            sendAlone(copy);
        }
    }

    private synchronized boolean gather(Copy copy, long now) {
        if (now >= momentEnd) {
            momentEnd = now + MOMENT;
            sentAlone = 0;
        }
        if (gathered.isEmpty()) {
            if (sentAlone++ < ALONE_PER_MOMENT) {
                return false;
            }
            scheduler.schedule(this::sendGathered, MOMENT);
        }
        return gathered.add(copy);
    }

    private void sendGathered() {
        List<Copy> due;
        synchronized (this) {
            due = gathered;
            gathered = new ArrayList<>();
        }
        List<Copy> small = new ArrayList<>(due.size());
        for (Copy copy : due) {
            if (copy.content().payload().bytes().length <= SMALL_VALUE) {
                small.add(copy);
            } else {
                sendAlone(copy);
            }
        }
        if (small.isEmpty() || cache.isClosed()) {
            return;
        }
        List<Stamp> asked = small.stream().map(this::stamp).toList();
        List<CompletableFuture<Entry>> replies = cache.home()
                .readAll(small.stream().map(copy -> copy.key().entry()).toList());
        for (int i = 0; i < small.size(); i++) {
            act(small.get(i), asked.get(i), replies.get(i));
        }
    }

    private void sendAlone(Copy copy) {
        Stamp asked = stamp(copy);
        act(copy, asked, cache.home().peek(copy.key().entry()));
    }

    private Stamp stamp(Copy copy) {
        return cache.copies().stamp(copy.key().entry());
    }

    private void act(Copy copy, Stamp asked, CompletableFuture<Entry> answer) {
        answer.whenComplete((reply, failure) -> {
            StoredValue current = reply == null ? null : reply.currentValue();
            if (failure != null) {
                copy.confirmationFailed();
            } else if (current != null && current.id() == copy.valueId()) {
                Deadlines deadlines = cache.policyOf(copy.key().entry()).deadlinesOf(current);
                cache.copies().confirm(copy, deadlines, asked, cache.maxLag());
                copy.countRoughly(cache.isOneOfManyHotKeys(copy.key().entry()));
            } else {
                cache.copies().drop(copy);
            }
        });
    }
}
