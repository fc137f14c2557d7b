package io.seawall.internal.copy;

import io.seawall.internal.journal.JournaledStore;
import io.seawall.internal.policy.Policies;
import io.seawall.internal.support.Environment;
import io.seawall.spi.Entry;
import io.seawall.spi.Lease;
import io.seawall.spi.StoredValue;
import io.seawall.spi.Watch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Keeps copies trusted while their values are current. A watched copy needs only its connection's heartbeat. For any
 * other, it asks the store in the background. The first few such confirmations in each short window are sent at once,
 * one by one. The rest are collected and sent as one batch, off their readers' threads.
 */
final class Confirmations {
    /** Another node's estimate of when a reload is due may be this much earlier than this node's. */
    private static final long RELOAD_MARGIN = Duration.ofMillis(50).toNanos();

    /** However long {@code max-lag} is, a copy that hears of no change tries this often to get a watch. */
    private static final long WATCH_RETRY = Duration.ofSeconds(1).toNanos();

    // Among many copies, a sample of reads may stand for this share of the threshold, as one in a report does.
    private static final int MANY_COPIES = 1_000;
    private static final int THRESHOLD_PER_SAMPLE = 64;

    private static final long WINDOW = Duration.ofMillis(10).toNanos();
    private static final int SINGLES_PER_WINDOW = 4;

    /** Fetching a value this small costs less than a separate command for its header. */
    private static final int SMALL_VALUE = 2_048;

    private final CopyMap copies;
    private final JournaledStore store;
    private final Policies policies;
    private final Environment environment;

    // A copy has one confirmation open at most, so this list is no larger than the cache.
    private List<LocalCopy> gathered = new ArrayList<>();
    private long windowEnd = Entry.NEVER;
    private int sentAlone;

    Confirmations(CopyMap copies, JournaledStore store, Policies policies, Environment environment) {
        this.copies = copies;
        this.store = store;
        this.policies = policies;
        this.environment = environment;
    }

    void renew(LocalCopy copy, long now) {
        if (copy.renewFromWatch(now, policies.maxLag())) {
            noteUse(copy);
        }
        if (copy.takeDueConfirmation(now)) {
            noteUse(copy);
            confirm(copy);
        }
    }

    /** Trusts a copy whose value was current in the reply to a command that was sent at this time. */
    void confirmed(LocalCopy copy, long askedAt, @Nullable Watch watch) {
        copy.trust(askedAt, policies.maxLag());
        if (watch != null) {
            copy.adopt(watch, policies.maxLag());
            // The push may have come before the copy was there.
            checkWatch(copy);
        }
        watchLater(copy);
    }

    void watchSoon(LocalCopy copy) {
        watchWithin(copy, 0);
    }

    void watchLater(LocalCopy copy) {
        watchWithin(copy, WATCH_RETRY);
    }

    /** A write ends the tracking, and a replica has none, so a copy that came from those needs a read of its own. */
    void startWatching(LocalCopy copy) {
        if (store.canWatch() && !copy.isWatched() && copy.takeConfirmation()) {
            confirm(copy);
        }
    }

    /**
     * Acts if the copy's watch has ended. Before a reload is due, that nearly always means a change. From then on it may
     * be only the reload's lease, and readers must not wait because of that.
     */
    void checkWatch(LocalCopy copy) {
        if (!copy.takeEndedWatch()) {
            return;
        }
        if (!copy.isReloadDue(environment.now() + RELOAD_MARGIN)) {
            copies.remove(copy);
        } else if (copy.takeConfirmation()) {
            confirm(copy);
        }
    }

    private void watchWithin(LocalCopy copy, long span) {
        if (store.canWatch() && !copy.isWatched()) {
            copy.confirmBy(environment.now() + span);
        }
    }

    private void noteUse(LocalCopy copy) {
        copies.noteUse(copy);
        long harmless = copies.size() > MANY_COPIES ? policies.settings().hot().threshold() / THRESHOLD_PER_SAMPLE : 0;
        copy.countRoughlyUpTo(policies.isOneOfManyHotKeys(copy.key().entry()) ? Long.MAX_VALUE : harmless);
    }

    private void confirm(LocalCopy copy) {
        if (!gather(copy, environment.now())) {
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
        long askedAt = environment.now();
        store.readAll(small.stream().map(copy -> copy.key().entry()).toList(), key -> true)
                .thenAccept(replies -> {
                    for (int i = 0; i < small.size(); i++) {
                        onReply(small.get(i), askedAt, replies.get(i));
                    }
                });
    }

    private void sendAlone(LocalCopy copy) {
        long askedAt = environment.now();
        onReply(copy, askedAt, store.peek(copy.key().entry()));
    }

    private void onReply(LocalCopy copy, long askedAt, CompletableFuture<Entry> answer) {
        answer.whenComplete((reply, failure) -> {
            StoredValue current = reply == null ? null : reply.currentValue();
            copy.confirmationEnded();
            if (failure != null) {
                if (copy.isFromStore()) {
                    copy.confirmationFailed();
                }
                watchLater(copy);
            } else if (copy.isFromStore()
                    ? current != null && current.id() == copy.valueId()
                    : !copy.isOvertakenBy(reply)) {
                if (copy.isFromStore()) {
                    // With no watch, nothing would say when the lease ends.
                    copy.follow(reply.watch() != null ? reply.lease() : Lease.FREE, environment.now());
                }
                confirmed(copy, askedAt, reply.watch());
            } else {
                copies.remove(copy);
            }
        });
    }
}
