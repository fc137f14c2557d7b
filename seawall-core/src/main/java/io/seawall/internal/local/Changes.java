package io.seawall.internal.local;

import io.seawall.spi.EntryKey;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * The time of the last change that this node knows of, by key hash; zero for none. A copy remembers its key's from
 * before the command that confirmed it, and is dead once that moves; so a late reply cannot outlive a change. Keys that
 * share a slot only cost each other a read.
 */
final class Changes {
    private static final int SLOT_BITS = 13;

    private final AtomicLongArray times = new AtomicLongArray(1 << SLOT_BITS);

    static int slotOf(EntryKey key) {
        return (key.text().hashCode() * 0x9E3779B9) >>> (Integer.SIZE - SLOT_BITS);
    }

    long last(int slot) {
        return times.get(slot);
    }

    void record(int slot, long now) {
        times.accumulateAndGet(slot, now, Changes::after);
    }

    /** Records a change, and returns the stamp brought up to it. Any other change since the stamp still outdates it. */
    Stamp recordOver(Stamp stamp, long now) {
        long next = after(stamp.lastChange(), now);
        if (times.compareAndSet(stamp.slot(), stamp.lastChange(), next)) {
            return new Stamp(stamp.time(), stamp.slot(), next);
        }
        record(stamp.slot(), now);
        return stamp;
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
