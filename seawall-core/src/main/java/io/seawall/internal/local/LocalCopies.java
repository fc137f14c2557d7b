package io.seawall.internal.local;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Scheduler;
import org.jspecify.annotations.Nullable;

/** One cache's local copies. Caffeine bounds their size; their age and their changes are checked on each lookup. */
public final class LocalCopies {
    /** Roughly what a copy's objects and its place in Caffeine take, beside its bytes and its key's text. */
    private static final int OVERHEAD = 320;

    private final Scheduler clock;
    private final Changes changes = new Changes();
    private final Changes ownWrites = new Changes();
    private final Cache<Object, Copy> copies;
    private final Policy<Object, Copy> lookups;

    public LocalCopies(Scheduler clock, long maxBytes) {
        this.clock = clock;
        this.copies = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(maxBytes)
                .weigher((Object key, Copy copy) -> weightOf(copy))
                .build();
        this.lookups = copies.policy();
    }

    /** Returns the key's copy unless a change has ended it. The caller checks its age. */
    public @Nullable Copy find(Object localKey) {
        Copy copy = lookups.getIfPresentQuietly(localKey);
        return copy == null || copy.predatesChange(changes) ? null : copy;
    }

    /** Tells Caffeine that a copy is in use. Doing that on every hit would cost more than the lookup does. */
    public void touch(Copy copy) {
        Copy unused = copies.getIfPresent(copy.key().local());
    }

    /** Call it before sending the command, or starting the load, whose answer may become a copy. */
    public Stamp stamp(EntryKey key) {
        int slot = Changes.slotOf(key);
        return new Stamp(clock.nanoTime(), slot, changes.last(slot));
    }

    public boolean hasChangedSince(Stamp stamp) {
        return changes.last(stamp.slot()) != stamp.lastChange();
    }

    /** Returns whether this node itself changed the key, or one that shares its slot, so recently. */
    public boolean wasWrittenWithin(EntryKey key, long span) {
        long last = ownWrites.last(Changes.slotOf(key));
        return last != 0 && clock.nanoTime() - last < span;
    }

    /** Makes or extends a copy of a value that the store showed as current, and trusts it for {@code maxLag}. */
    public void keep(CacheKey key, long valueId, Content content, Deadlines deadlines, Stamp asked, long maxLag) {
        if (hasChangedSince(asked)) {
            return;
        }
        Copy held = find(key.local());
        if (held != null && held.valueId() == valueId) {
            confirm(held, deadlines, asked, maxLag);
            touch(held);
            return;
        }
        Copy copy = new Copy(key, valueId, content, asked, deadlines);
        copy.trust(asked.time(), maxLag);
        copies.put(key.local(), copy);
    }

    /** Makes a copy of a loaded value that the store does not have, unless the key has changed since the stamp. */
    public @Nullable Copy keepUnconfirmed(
            CacheKey key, long valueId, Content content, Deadlines deadlines, Stamp begun) {
        if (hasChangedSince(begun)) {
            return null;
        }
        Copy copy = new Copy(key, valueId, content, begun, deadlines);
        copy.trustUnconfirmed();
        copies.put(key.local(), copy);
        return copy;
    }

    /** As {@link #changed}, but returns the stamp in a form that this change does not outdate. */
    public Stamp supersede(Stamp stamp) {
        return changes.recordOver(stamp, clock.nanoTime());
    }

    /** Has each copy that rests on the store's word confirmed by its next reader, and trusts it this long at most. */
    public void doubtAll(long span) {
        long now = clock.nanoTime();
        copies.asMap().values().forEach(copy -> copy.doubt(now, span));
    }

    /** Trusts a copy anew, as the store showed its value still current. */
    public void confirm(Copy copy, Deadlines deadlines, Stamp asked, long maxLag) {
        copy.replan(deadlines.reloadAt());
        copy.trust(asked.time(), maxLag);
    }

    public void drop(Copy copy) {
        copies.asMap().remove(copy.key().local(), copy);
    }

    /** Ends the key's copy, and any that a command already sent would make. */
    public void changed(EntryKey key) {
        changes.record(Changes.slotOf(key), clock.nanoTime());
    }

    /** As {@link #changed}, for every key. */
    public void allChanged() {
        changes.recordForAllKeys(clock.nanoTime());
        copies.invalidateAll();
    }

    /** Notes that a change was this node's own. It is no substitute for {@link #changed}. */
    public void written(EntryKey key) {
        ownWrites.record(Changes.slotOf(key), clock.nanoTime());
    }

    /** As {@link #written}, for every key. */
    public void allWritten() {
        ownWrites.recordForAllKeys(clock.nanoTime());
    }

    /** Frees the memory of copies that nobody reads any more. */
    public void sweep() {
        long now = clock.nanoTime();
        copies.asMap().values().removeIf(copy -> !copy.isTrusted(now) || copy.predatesChange(changes));
    }

    public void resize(long maxBytes) {
        copies.policy().eviction().orElseThrow().setMaximum(maxBytes);
    }

    public long size() {
        return copies.estimatedSize();
    }

    private static int weightOf(Copy copy) {
        long bytes = copy.content().payload().bytes().length;
        return (int) Math.min(
                Integer.MAX_VALUE, OVERHEAD + bytes + copy.key().entry().text().length());
    }
}
