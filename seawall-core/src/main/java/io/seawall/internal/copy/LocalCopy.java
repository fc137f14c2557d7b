package io.seawall.internal.copy;

import io.seawall.Codec;
import io.seawall.internal.key.CacheKey;
import io.seawall.internal.value.Deadlines;
import io.seawall.internal.value.EncodedValue;
import io.seawall.spi.Entry;
import java.time.Duration;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A value, and the moment until which this node trusts it. Its readers keep it alive by doing its maintenance. */
public final class LocalCopy {
    private static final long NOT_DUE = Long.MAX_VALUE;

    /** How soon another reader tries a reload that has not replaced this copy. */
    private static final long RELOAD_RETRY = Duration.ofMillis(100).toNanos();

    // After this many samples the sampling rate is halved. Each confirmation raises it again.
    private static final int CLOSELY = 16;
    private static final int ROUGHLY = 2;
    private static final int MOST_READS_PER_SAMPLE = 1 << 16;

    /** A task that one reader does for all readers of the copy. */
    public enum Maintenance {
        NONE,
        /** Ask the store whether the value is still current. */
        CONFIRM,
        RELOAD,
        /** Reload without asking the store, which has just failed to confirm. */
        RELOAD_OFFLINE
    }

    private final CacheKey key;
    private final long valueId;
    private final EncodedValue encoded;
    private final int slot;
    private final long lastChange;
    private final @Nullable List<String> tags;

    /** None of the tags had changed when this was the time of the node's last change to any tag. */
    private volatile long tagsCheckedAt;

    private long plannedReload;
    private final long freshUntil;
    private final long servableUntil;

    // Repeats the shared instance of the encoded value, to save a hit two pointer reads. The codec is written last.
    private volatile @Nullable Codec<?> instanceCodec;
    private @Nullable Object instance;

    // The earliest of the three times below it, so that the hit path makes one comparison.
    private volatile long readyUntil;
    private volatile long trustedUntil = Entry.NEVER;
    private long confirmAt = NOT_DUE;
    private long reloadAt;
    private boolean storeFailed;
    private boolean confirmed;

    // Racy on purpose: any value of them gives an unbiased count, and they are written only when a read is sampled.
    private int readsPerSample = 1;
    private int samples;
    private int samplesPerDoubling = CLOSELY;

    LocalCopy(CacheKey key, long valueId, EncodedValue encoded, ChangeSnapshot snapshot, Deadlines deadlines) {
        this.key = key;
        this.valueId = valueId;
        this.encoded = encoded;
        this.slot = snapshot.slot();
        this.lastChange = snapshot.lastChange();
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

    /**
     * Returns how many reads this one should count for, mostly zero. A copy that is seldom read counts every read. A
     * busy one counts only a sample, so that threads do not contend for a counter.
     */
    public int sampleRead(RandomGenerator random) {
        int weight = readsPerSample;
        if (weight > 1 && (random.nextLong() & (weight - 1)) != 0) {
            return 0;
        }
        if (++samples >= samplesPerDoubling) {
            samples = 0;
            readsPerSample = Math.min(2 * weight, MOST_READS_PER_SAMPLE);
        }
        return weight;
    }

    /** Sets whether a rough count of reads will do, which costs the hit path less. */
    public void countRoughly(boolean roughly) {
        samplesPerDoubling = roughly ? ROUGHLY : CLOSELY;
    }

    /** Takes the maintenance that is due, so that no other reader does it too. */
    public synchronized Maintenance takeMaintenance(long now, boolean canLoad) {
        Maintenance task = Maintenance.NONE;
        if (now >= confirmAt) {
            confirmAt = NOT_DUE;
            task = Maintenance.CONFIRM;
        } else if (now >= reloadAt && canLoad) {
            reloadAt = now + RELOAD_RETRY;
            task = storeFailed ? Maintenance.RELOAD_OFFLINE : Maintenance.RELOAD;
        }
        updateReadyUntil();
        return task;
    }

    /** Makes the next reader reload the value. The others get this copy while it is still trusted. */
    public synchronized void confirmationFailed() {
        storeFailed = true;
        reloadAt = Entry.NEVER;
        updateReadyUntil();
    }

    /** Trusts the copy for a span from a moment at which it was known to be current. */
    synchronized void trust(long from, long span) {
        long until = Math.min(from + span, servableUntil);
        if (until > trustedUntil) {
            trustedUntil = until;
            // Early enough that a command can time out and a load still finish in what remains.
            confirmAt = until == servableUntil ? NOT_DUE : from + span / 5 * 2;
            if (storeFailed) {
                storeFailed = false;
                reloadAt = plannedReload;
            }
            confirmed = true;
            readsPerSample = Math.max(1, readsPerSample / (samples < samplesPerDoubling / 4 ? 4 : 2));
            samples = 0;
            updateReadyUntil();
        }
    }

    /** Trusts a copy that the store has never seen, and so cannot confirm, until it expires. */
    synchronized void trustUnconfirmed() {
        trustedUntil = servableUntil;
        updateReadyUntil();
    }

    /** Moves the reload, as a key's strategy changes when it turns hot or cools. */
    synchronized void replan(long newReload) {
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

    boolean predatesChange(ChangeTimes ofKeys, ChangeTimes ofTags) {
        return ofKeys.last(slot) != lastChange || (tags != null && predatesTagChange(tags, ofTags));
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

    private void updateReadyUntil() {
        readyUntil = Math.min(trustedUntil, Math.min(confirmAt, reloadAt));
    }
}
