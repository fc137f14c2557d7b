package io.seawall.internal.copy;

import io.seawall.Codec;
import io.seawall.internal.key.CacheKey;
import io.seawall.internal.value.Deadlines;
import io.seawall.internal.value.EncodedValue;
import io.seawall.spi.Entry;
import io.seawall.spi.Lease;
import io.seawall.spi.Watch;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value, and the moment until which this node trusts it. Its readers keep it alive by doing its maintenance. */
public final class LocalCopy extends SampledReads {
    private static final long NOT_DUE = Long.MAX_VALUE;

    /** How soon another reader tries a reload that has not replaced this copy. */
    private static final long RELOAD_RETRY = Duration.ofMillis(100).toNanos();

    /** A task that one reader does for all readers of the copy. */
    public enum Maintenance {
        NONE,
        RELOAD,
        /** Reload without asking the store, which has just failed to confirm. */
        RELOAD_OFFLINE
    }

    private final CacheKey key;
    private final long valueId;
    private final long askedAt;
    private final EncodedValue encoded;
    private final @Nullable List<String> tags;

    /** None of the tags had changed when this was the time of the node's last change to any tag. */
    private volatile long tagsCheckedAt;

    private long plannedReload;
    private final long refreshAt;
    private final long freshUntil;
    private final long servableUntil;

    // Repeats the shared instance of the encoded value, to save a hit two pointer reads. The codec is written last.
    private volatile @Nullable Codec<?> instanceCodec;
    private @Nullable Object instance;

    // The earliest of the three times below it, so that the hit path makes one comparison.
    private volatile long readyUntil = Entry.NEVER;
    private volatile long trustedUntil = Entry.NEVER;
    private long confirmAt = NOT_DUE;
    private long reloadAt;
    private boolean storeFailed;
    private boolean confirmed;
    private boolean confirming;
    private volatile boolean ended;
    private volatile @Nullable Watch watch;

    LocalCopy(
            CacheKey key,
            long valueId,
            EncodedValue encoded,
            ChangeSnapshot snapshot,
            Deadlines deadlines,
            long refreshAt) {
        this.key = key;
        this.valueId = valueId;
        this.askedAt = snapshot.time();
        this.encoded = encoded;
        this.refreshAt = refreshAt;
        this.tags = encoded.tags().isEmpty() ? null : encoded.tags();
        this.tagsCheckedAt = snapshot.lastTagChange();
        this.freshUntil = deadlines.freshUntil();
        this.servableUntil = deadlines.servableUntil();
        this.plannedReload = deadlines.reloadAt();
        this.reloadAt = plannedReload;
    }

    public CacheKey key() {
        return key;
    }

    public long valueId() {
        return valueId;
    }

    public EncodedValue encoded() {
        return encoded;
    }

    public boolean hasTags() {
        return tags != null;
    }

    /** Returns the instance that this codec's callers share, if the copy has noted one. */
    public @Nullable Object sharedInstance(Codec<?> codec) {
        return instanceCodec == codec ? instance : null;
    }

    /** Notes the encoded value's shared instance, once there is one. */
    public void noteSharedInstance() {
        EncodedValue.Decoded decoded = instanceCodec == null ? encoded.decoded() : null;
        if (decoded != null) {
            synchronized (this) {
                if (instanceCodec == null) {
                    instance = decoded.instance();
                    instanceCodec = decoded.codec();
                }
            }
        }
    }

    public long freshUntil() {
        return freshUntil;
    }

    public long servableUntil() {
        return servableUntil;
    }

    /** Returns whether the copy is trusted and has no maintenance due. */
    public boolean isReady(long now) {
        return now < readyUntil;
    }

    public boolean isTrusted(long now) {
        return now < trustedUntil;
    }

    /** Takes the reload that is due, so that no other reader does it too. */
    public synchronized Maintenance takeMaintenance(long now) {
        Maintenance task = Maintenance.NONE;
        if (now >= reloadAt) {
            reloadAt = now + RELOAD_RETRY;
            task = storeFailed ? Maintenance.RELOAD_OFFLINE : Maintenance.RELOAD;
        }
        updateReadyUntil();
        return task;
    }

    /** Leaves the reload to whoever has this lease. A push says when that ends, so readers need not keep trying. */
    synchronized void follow(Lease lease, long now) {
        if (!storeFailed) {
            long next = lease.state() == Lease.State.FREE ? Math.min(reloadAt, now + RELOAD_RETRY) : lease.until();
            reloadAt = Math.max(plannedReload, next);
            updateReadyUntil();
        }
    }

    /** Makes the next reader reload the value. The others get this copy while it is still trusted. */
    public synchronized void confirmationFailed() {
        storeFailed = true;
        reloadAt = Entry.NEVER;
        updateReadyUntil();
    }

    /** Trusts the copy from the last heartbeat that its watch has outlasted. Returns whether that extended the trust. */
    synchronized boolean renewFromWatch(long now, long span) {
        Watch own = watch;
        long before = trustedUntil;
        if (own != null && (now >= confirmAt || now >= before)) {
            trust(own.confirmedAt(heartbeatInterval(span)), span);
        }
        return trustedUntil > before;
    }

    /** Returns true, to one caller, if the copy is trusted and its time to be confirmed has come. */
    synchronized boolean takeDueConfirmation(long now) {
        if (now < confirmAt || !isTrusted(now)) {
            return false;
        }
        confirmAt = NOT_DUE;
        updateReadyUntil();
        return takeConfirmation();
    }

    /** Returns true unless a confirmation is open already. */
    synchronized boolean takeConfirmation() {
        boolean free = !confirming && !ended;
        confirming = true;
        return free;
    }

    /** Makes the first reader from this time on confirm the copy, if none would sooner. */
    synchronized void confirmBy(long time) {
        confirmAt = Math.min(confirmAt, time);
        updateReadyUntil();
    }

    /** Returns whether the store has had the value, as opposed to one that was loaded while it was unreachable. */
    synchronized boolean isFromStore() {
        return confirmed;
    }

    /** Returns whether a reply shows a change or a value that a copy which is not from the store may lack. */
    boolean isOvertakenBy(Entry reply) {
        return reply.currentValue() != null || reply.changedAt() >= askedAt;
    }

    synchronized void confirmationEnded() {
        confirming = false;
    }

    /** Takes the watch of a reply that showed the value current, unless the one that it has is intact. */
    synchronized void adopt(Watch offered, long span) {
        if (!isWatched()) {
            watch = offered;
            trust(offered.confirmedAt(heartbeatInterval(span)), span);
        }
    }

    boolean isWatched() {
        Watch own = watch;
        return own != null && own.isIntact();
    }

    /** Returns true, to one caller, if the copy had a watch that is no longer intact. */
    synchronized boolean takeEndedWatch() {
        boolean lost = watch != null && !isWatched();
        if (lost) {
            watch = null;
        }
        return lost;
    }

    /** Returns whether some node may be reloading the value by this time. */
    boolean isReloadDue(long time) {
        return time >= refreshAt;
    }

    /** Returns whether the copy is trusted, or a heartbeat could make it so. */
    boolean mayBeServedAgain(long now) {
        return isTrusted(now) || (now < servableUntil && isWatched());
    }

    /** Ends all trust in the copy, for good. */
    synchronized void end() {
        ended = true;
        trustedUntil = Entry.NEVER;
        updateReadyUntil();
    }

    boolean hasEnded() {
        return ended;
    }

    /** Trusts the copy for a span from a moment at which it was known to be current. */
    synchronized void trust(long from, long span) {
        long until = Math.min(from + span, servableUntil);
        if (until > trustedUntil && from != Entry.NEVER && !ended) {
            trustedUntil = until;
            // Early enough that a command can time out and a load still finish in what remains.
            confirmAt = until == servableUntil ? NOT_DUE : from + span / 5 * 2;
            if (storeFailed) {
                storeFailed = false;
                reloadAt = plannedReload;
            }
            confirmed = true;
            sampleMoreOften(from);
            updateReadyUntil();
        }
    }

    /** Trusts a copy that the store has never seen, and so cannot confirm, until it expires. */
    synchronized void trustUnconfirmed() {
        trustedUntil = ended ? Entry.NEVER : servableUntil;
        updateReadyUntil();
    }

    /** Plans the reload of a value that the store has: early, or at its expiry. */
    synchronized void replan(boolean early) {
        long newReload = !confirmed ? plannedReload : early ? refreshAt : freshUntil;
        if (reloadAt == plannedReload) {
            reloadAt = newReload;
        }
        plannedReload = newReload;
        updateReadyUntil();
    }

    /** Shortens the trust from the store's last confirmation, and makes the next reader confirm again. */
    synchronized void reconfirm(long now, long span) {
        if (confirmed) {
            trustedUntil = Math.min(trustedUntil, now + span);
            confirmAt = now;
            updateReadyUntil();
        }
    }

    boolean predatesTagChange(ChangeTimes ofTags) {
        return tags != null && predatesTagChange(tags, ofTags);
    }

    private boolean predatesTagChange(List<String> own, ChangeTimes ofTags) {
        long latest = ofTags.latest();
        long checkedAt = tagsCheckedAt;
        if (latest == checkedAt) {
            return false;
        }
        boolean changed = ofTags.anyChangedAfter(own, checkedAt);
        if (!changed) {
            tagsCheckedAt = latest;
        }
        return changed;
    }

    /** A little shorter than the time to a confirmation, so that a watched copy never needs one. */
    private static long heartbeatInterval(long span) {
        return span / 10 * 3;
    }

    private void updateReadyUntil() {
        readyUntil = Math.min(trustedUntil, Math.min(confirmAt, reloadAt));
    }
}
