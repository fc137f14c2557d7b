package io.seawall.internal.copy;

import io.seawall.spi.EntryKey;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * The time of the last change that this node knows of, by key hash; zero for none. A copy remembers its key's time from
 * before the command that confirmed it, and becomes invalid when that time changes. So a late reply cannot undo a
 * change. If two keys share a slot, the only cost is an extra read.
 */
final class ChangeTimes {
    private static final int SLOT_BITS = 13;

    private final AtomicLongArray times = new AtomicLongArray(1 << SLOT_BITS);

    static int slotOf(EntryKey key) {
        return (key.text().hashCode() * 0x9E3779B9) >>> (Integer.SIZE - SLOT_BITS);
    }

    long last(int slot) {
        return times.get(slot);
    }

    void record(int slot, long now) {
        times.accumulateAndGet(slot, now, ChangeTimes::after);
    }

    /**
     * Records a change, and returns a snapshot that includes it. After any other change since the given snapshot, the
     * result is still out of date.
     */
    ChangeSnapshot recordOver(ChangeSnapshot snapshot, long now) {
        long next = after(snapshot.lastChange(), now);
        if (times.compareAndSet(snapshot.slot(), snapshot.lastChange(), next)) {
            return new ChangeSnapshot(snapshot.time(), snapshot.slot(), next);
        }
        record(snapshot.slot(), now);
        return snapshot;
    }

    void recordForAllKeys(long now) {
        for (int slot = 0; slot < times.length(); slot++) {
            record(slot, now);
        }
    }

    /** A slot's time moves even if the clock has not. */
    private static long after(long last, long now) {
        return Math.max(last + 1, now);
    }
}
