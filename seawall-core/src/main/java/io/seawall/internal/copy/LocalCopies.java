package io.seawall.internal.copy;

import io.seawall.internal.key.CacheKey;
import io.seawall.internal.policy.Policies;
import io.seawall.internal.policy.Policy;
import io.seawall.internal.support.Lifecycle;
import io.seawall.internal.value.Deadlines;
import io.seawall.internal.value.EncodedValue;
import io.seawall.internal.value.Outcome;
import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Lease;
import io.seawall.spi.Lifetime;
import io.seawall.spi.Scheduler;
import io.seawall.spi.StoredValue;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One cache's local copies. {@link LocalMemory} bounds their size; each lookup checks their age and changes. */
public final class LocalCopies {
    /** Roughly what a copy's objects take, beside its value and its key's text. */
    private static final int OVERHEAD = 448;

    /** How long a cache goes without a change before the times of its changes are compacted. */
    private static final long IDLE_AFTER = Duration.ofMinutes(1).toNanos();

    private final Policies policies;
    private final Scheduler clock;
    private final Lifecycle lifecycle;
    private final ChangeTimes changes = new ChangeTimes();
    private final ChangeTimes ownWrites = new ChangeTimes();
    private final ChangeTimes tagChanges;
    private final Substitutes substitutes;
    private final LocalMemory.Part<LocalCopy> copies;
    private final com.github.benmanes.caffeine.cache.Policy<Object, LocalCopy> lookups;

    /** All of the node's caches share {@code memory} and {@code tagChanges}. */
    public LocalCopies(
            Policies policies, LocalMemory memory, ChangeTimes tagChanges, Scheduler clock, Lifecycle lifecycle) {
        this.tagChanges = tagChanges;
        this.policies = policies;
        this.clock = clock;
        this.lifecycle = lifecycle;
        this.substitutes = new Substitutes(policies, memory, clock);
        this.copies = memory.new Part<>(policies.settings().localSize(), LocalCopies::sizeOf);
        this.lookups = copies.lookups();
    }

    /** Returns the key's copy unless a change has invalidated it. The caller checks its age. */
    public @Nullable LocalCopy find(Object localKey) {
        LocalCopy copy = lookups.getIfPresentQuietly(localKey);
        return copy == null || copy.predatesChange(changes, tagChanges) ? null : copy;
    }

    public Substitutes substitutes() {
        return substitutes;
    }

    /** Tells Caffeine that a copy is in use. Doing that on every hit would cost more than the lookup does. */
    void touch(LocalCopy copy) {
        LocalCopy unused = copies.use(copy.key().local());
    }

    /** Call it before sending the command, or starting the load, whose answer may become a copy. */
    public ChangeSnapshot snapshot(EntryKey key) {
        int slot = ChangeTimes.slotOf(key.text());
        return new ChangeSnapshot(clock.nanoTime(), slot, changes.last(slot), tagChanges.latest());
    }

    /** Returns whether the node has learnt of a change to the snapshot's key, or to one of this value's tags. */
    public boolean hasChangedSince(ChangeSnapshot snapshot, EncodedValue value) {
        return changes.last(snapshot.slot()) != snapshot.lastChange()
                || tagChanges.anyChangedAfter(value.tags(), snapshot.lastTagChange());
    }

    /** Returns whether this node knows of a change to one of these tags, or to one that shares its slot, within this span. */
    boolean tagChangedWithin(List<String> tags, long span) {
        return tagChanges.anyChangedAfter(tags, Math.max(0, clock.nanoTime() - span));
    }

    /** Returns whether this node itself changed the key, or one that shares its slot, within this span. */
    boolean wasWrittenWithin(EntryKey key, long span) {
        long last = ownWrites.last(ChangeTimes.slotOf(key.text()));
        return last != 0 && clock.nanoTime() - last < span;
    }

    /** As the other {@code learn}, for a reply that has its payload. A value that is not current is not served. */
    public Outcome.@Nullable Cached learn(CacheKey key, Entry reply, ChangeSnapshot asked, boolean mayReload) {
        StoredValue current = reply.currentValue();
        return current == null || current.payload() == null
                ? null
                : learn(key, reply, new EncodedValue(current.payload()), asked, mayReload);
    }

    /**
     * Returns the value in a reply, or null if it is too old to serve. If the key gets a copy, makes or confirms that.
     *
     * @param mayReload whether this node could start a reload now
     */
    public Outcome.@Nullable Cached learn(
            CacheKey key, Entry reply, EncodedValue encoded, ChangeSnapshot asked, boolean mayReload) {
        StoredValue value = Objects.requireNonNull(reply.value());
        Policy policy = policies.of(key.entry());
        Deadlines deadlines = policy.deadlinesOf(value);
        boolean current = reply.currentValue() != null;
        long now = clock.nanoTime();
        if (now >= (current ? deadlines.servableUntil() : deadlines.freshUntil())) {
            return null;
        }
        if (current && policy.keepsCopy() && !lifecycle.isClosed()) {
            keep(key, value.id(), encoded, deadlines, asked);
        }
        boolean reload = mayReload
                && current
                && now >= deadlines.reloadAt()
                && reply.lease().state() == Lease.State.FREE;
        return new Outcome.Cached(value.id(), encoded, deadlines, reload);
    }

    /** Keeps what was loaded while the store was unreachable, and returns whether later callers may have it. */
    public boolean keepOffline(CacheKey key, long valueId, Outcome.Loaded loaded, ChangeSnapshot begun) {
        Policy policy = policies.of(key.entry());
        return policy.keepsCopyOffline()
                && loaded.isStorable()
                && keepUnconfirmed(
                                key,
                                valueId,
                                loaded.encoded(),
                                policy.offlineDeadlines(loaded.ttl(), clock.nanoTime()),
                                begun)
                        != null;
    }

    /**
     * Replaces the copy of a value that has been reloaded. The new copy serves until the store answers the fill;
     * without it every reader would wait for that answer. It is trusted from when its lease was asked for.
     */
    public @Nullable LocalCopy keepUntilFilled(
            CacheKey key, long token, EncodedValue reloaded, Lifetime lifetime, ChangeSnapshot leaseAsked) {
        ChangeSnapshot asked = changes.recordOver(leaseAsked, clock.nanoTime());
        if (!policies.of(key.entry()).keepsCopy() || lifecycle.isClosed()) {
            return null;
        }
        long until = asked.time() + Math.min(policies.maxLag(), lifetime.freshFor());
        // Under an id of its own, so that the reply replaces it with a copy that has the store's deadlines.
        return keepUnconfirmed(key, ~token, reloaded, new Deadlines(until, until, until), asked);
    }

    /** Shortens the trust in each copy that the store confirmed, and makes its next reader confirm it again. */
    public void reconfirmAll() {
        long span = policies.maxLag();
        long now = clock.nanoTime();
        copies.values().forEach(copy -> copy.reconfirm(now, span));
    }

    /** Trusts a copy again, as the store showed its value still current. */
    void confirm(LocalCopy copy, Deadlines deadlines, ChangeSnapshot asked) {
        copy.replan(deadlines.reloadAt());
        copy.trust(asked.time(), policies.maxLag());
    }

    public void drop(LocalCopy copy) {
        copies.remove(copy.key().local(), copy);
    }

    /** Invalidates the key's copy, and any copy that the reply to an earlier command would make. */
    public void changed(EntryKey key) {
        changes.record(key.text(), clock.nanoTime());
    }

    /** As {@link #changed}, for every key. */
    public void allChanged() {
        changes.recordForAll(clock.nanoTime());
        copies.removeIf(copy -> true);
    }

    /** Notes that a change was this node's own. Call {@link #changed} as well. */
    public void written(EntryKey key) {
        ownWrites.record(key.text(), clock.nanoTime());
    }

    /** As {@link #written}, for every key. */
    public void allWritten() {
        ownWrites.recordForAll(clock.nanoTime());
    }

    /** Frees the memory of copies that nobody reads any more, and of an idle cache's changes. */
    public void sweep() {
        long now = clock.nanoTime();
        copies.removeIf(copy -> !copy.isTrusted(now) || copy.predatesChange(changes, tagChanges));
        substitutes.sweep();
        // Reads of replicas ask about the changes of the last two lags, which must stay exact.
        long idleSince = now - IDLE_AFTER - 2 * policies.settings().maxLag().toNanos();
        ownWrites.compactIfQuietSince(idleSince);
        if (copies.size() == 0) {
            changes.compactIfQuietSince(idleSince);
        }
    }

    /** Takes the new size, and drops every copy: their deadlines and their sharing came from the old settings. */
    public void settingsChanged() {
        copies.resize(policies.settings().localSize());
        substitutes.clear();
        allChanged();
    }

    public long size() {
        return copies.size();
    }

    private void keep(CacheKey key, long valueId, EncodedValue encoded, Deadlines deadlines, ChangeSnapshot asked) {
        if (hasChangedSince(asked, encoded)) {
            return;
        }
        LocalCopy held = find(key.local());
        if (held != null && held.valueId() == valueId) {
            confirm(held, deadlines, asked);
            touch(held);
            return;
        }
        LocalCopy copy = new LocalCopy(key, valueId, encoded, asked, deadlines);
        copy.trust(asked.time(), policies.maxLag());
        copies.put(key.local(), copy);
    }

    /** Makes a copy of a loaded value that the store does not have, unless the key has changed since the load began. */
    private @Nullable LocalCopy keepUnconfirmed(
            CacheKey key, long valueId, EncodedValue encoded, Deadlines deadlines, ChangeSnapshot begun) {
        if (hasChangedSince(begun, encoded)) {
            return null;
        }
        LocalCopy copy = new LocalCopy(key, valueId, encoded, begun, deadlines);
        copy.trustUnconfirmed();
        copies.put(key.local(), copy);
        return copy;
    }

    /** The key counts twice: as its text, and as the user's own object. */
    private static long sizeOf(LocalCopy copy) {
        return OVERHEAD + copy.encoded().size() + 2L * copy.key().entry().text().length();
    }
}
