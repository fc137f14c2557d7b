package io.seawall.internal.read;

import io.seawall.internal.local.CacheKey;
import io.seawall.internal.local.Content;
import io.seawall.internal.local.Copy;
import io.seawall.internal.local.Stamp;
import io.seawall.internal.read.Request.Hint;
import io.seawall.spi.Entry;
import io.seawall.spi.Lease;
import io.seawall.spi.Lifetime;
import io.seawall.spi.Scheduler;
import io.seawall.spi.StoredValue;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A flight's exchange with the store: the commands that it has out, and what the last reply said. It shows each reply
 * to the waiters. Only the flight's events touch it.
 */
final class Exchange {
    private static final long RELEASE_RETRY = Duration.ofMillis(100).toNanos();

    private final CacheState cache;
    private final CacheKey key;
    private final Waiters waiters;
    private final Executor events;
    private final BooleanSupplier loading;

    private Entry entry = Entry.ABSENT;
    private long contentId;
    private @Nullable Content content;
    private boolean hasUsableValue;
    private long awaitedToken;
    private long grantedToken;
    private @Nullable Stamp grantAsked;

    private int commandsOut;
    private long covered;
    private boolean outdated = true;
    private boolean wokenDuringCommand;
    private boolean offline;

    private interface OnReply {
        /** Gets the reply, or null on failure, and the last ticket that the command covers. */
        void accept(@Nullable Entry reply, long covered);
    }

    Exchange(CacheState cache, CacheKey key, Waiters waiters, Executor events, BooleanSupplier loading) {
        this.cache = cache;
        this.key = key;
        this.waiters = waiters;
        this.events = events;
        this.loading = loading;
    }

    /** Starts from what the flight's first caller has just found out. */
    void startFrom(Request<?> first) {
        outdated = first.hint == Hint.NONE;
        offline = first.hint == Hint.STORE_FAILED;
        if (first.held != null) {
            contentId = first.held.valueId();
            content = first.held.content();
        }
    }

    Entry entry() {
        return entry;
    }

    boolean hasUsableValue() {
        return hasUsableValue;
    }

    boolean isBusy() {
        return commandsOut > 0;
    }

    /** Returns whether the last command failed. */
    boolean isOffline() {
        return offline;
    }

    /** Returns whether the holder of the lease knows that someone waits, and so will send a notice. */
    boolean holderKnowsOfWait() {
        return entry.lease().token() == awaitedToken;
    }

    boolean needsRead() {
        return outdated || (hasUsableValue && waiters.hasArrivalsAfter(covered));
    }

    /** Calls for a read that is sent from now on. */
    void outdate() {
        outdated = !offline;
    }

    /** As {@link #outdate}, but a reply on its way is acted on first, or a key that keeps changing would never load. */
    void wake() {
        wokenDuringCommand = isBusy();
        outdated |= !offline && !wokenDuringCommand;
    }

    /** Returns whether the last reply may be older than a notice, so that it is no ground for waiting. */
    boolean missedNotice() {
        return wokenDuringCommand && !offline;
    }

    /** Gives the store a new chance. */
    void startOver() {
        offline = false;
        outdated = true;
    }

    void read() {
        ask(() -> cache.home().read(key.entry()), (reply, covers) -> {});
    }

    /** Asks for the lease. If it is granted, {@code onGranted} gets the last ticket that the command covers. */
    void acquire(long token, boolean withClears, LongConsumer onGranted) {
        long seenId = contentId;
        Stamp asked = cache.copies().stamp(key.entry());
        ask(() -> cache.home().acquire(key.entry(), token, seenId, withClears), (reply, covers) -> {
            if (reply == null) {
                // It may have been granted all the same.
                cache.home().release(key.entry(), token, Lease.Release.UNUSED);
            } else if (reply.lease().isHeldBy(token)) {
                grantedToken = token;
                grantAsked = asked;
                onGranted.accept(covers);
            } else {
                StoredValue value = reply.value();
                awaitedToken =
                        value == null || value.id() == seenId ? reply.lease().token() : 0;
            }
        });
    }

    void fill(long token, Content loaded, Lifetime lifetime) {
        fill(token, loaded, lifetime, null);
    }

    /** As {@link #fill}, and ends the old value's copy, which the reloader must not find once it has the new one. */
    void fillReloaded(long token, Content loaded, Lifetime lifetime) {
        if (grantAsked != null && grantedToken == token) {
            fill(token, loaded, lifetime, cache.keepUntilFilled(key, token, loaded, lifetime, grantAsked));
        } else {
            cache.copies().changed(key.entry());
            fill(token, loaded, lifetime);
        }
    }

    private void fill(long token, Content loaded, Lifetime lifetime, @Nullable Copy standIn) {
        contentId = token;
        content = loaded;
        ask(() -> cache.home().fill(key.entry(), token, loaded.payload(), lifetime), (reply, covers) -> {
            StoredValue current = reply == null ? null : reply.currentValue();
            if (reply == null) {
                keepReleasing(token, scheduler().nanoTime() + Lease.TERM.toNanos());
            } else if (current == null || current.id() != token) {
                cache.counters().refusedFills.increment();
            }
            if (standIn != null && reply == null) {
                standIn.confirmationFailed();
            } else if (standIn != null) {
                cache.copies().drop(standIn);
            }
        });
    }

    void release(long token, Lease.Release reason) {
        commandsOut++;
        cache.home()
                .release(key.entry(), token, reason)
                .whenComplete((none, failure) -> events.execute(() -> {
                    commandsOut--;
                    outdated = true;
                    if (failure != null) {
                        keepReleasing(token, scheduler().nanoTime() + Lease.TERM.toNanos());
                    }
                }));
    }

    /** Frees a lease whose end did not reach the store, or after a short outage the fleet would wait for it to lapse. */
    private void keepReleasing(long token, long lapsesBy) {
        cache.home().release(key.entry(), token, Lease.Release.UNUSED).whenComplete((none, failure) -> {
            if (failure != null && !cache.isClosed() && scheduler().nanoTime() < lapsesBy) {
                scheduler().schedule(() -> keepReleasing(token, lapsesBy), RELEASE_RETRY);
            }
        });
    }

    private Scheduler scheduler() {
        return cache.environment().scheduler();
    }

    private void ask(Supplier<CompletableFuture<Entry>> command, OnReply then) {
        long covers = waiters.lastTicket();
        Stamp asked = cache.copies().stamp(key.entry());
        covered = covers;
        outdated = false;
        wokenDuringCommand = false;
        commandsOut++;
        command.get()
                .whenComplete((reply, failure) -> events.execute(() -> {
                    commandsOut--;
                    offline = failure != null;
                    if (offline) {
                        outdated = false;
                        hasUsableValue = false;
                    } else {
                        learn(reply, covers, asked);
                    }
                    then.accept(reply, covers);
                }));
    }

    private void learn(Entry reply, long covers, Stamp asked) {
        entry = reply;
        StoredValue value = reply.value();
        Answer.Stored usable = null;
        if (value != null) {
            if (value.id() != contentId && value.payload() != null) {
                contentId = value.id();
                content = new Content(value.payload());
            }
            if (value.id() != contentId || content == null) {
                // The reply left out a payload that this flight has not seen.
                outdated = true;
                return;
            }
            usable = cache.consider(key, reply, content, asked, !loading.getAsBoolean());
        }
        hasUsableValue = usable != null && reply.currentValue() != null;
        waiters.offerReply(covers, reply, usable);
    }
}
