package io.seawall.internal.local;

import io.seawall.spi.EntryKey;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * Counts the changes that this node knows of, by key hash. A copy remembers its key's count from before the command
 * that confirmed it, and is dead once the count moves; so a late reply cannot outlive a change. Keys that share a slot
 * only cost each other a read.
 */
final class Changes {
    private static final int SLOT_BITS = 14;

    private final AtomicIntegerArray counts = new AtomicIntegerArray(1 << SLOT_BITS);

    static int slotOf(EntryKey key) {
        return (key.text().hashCode() * 0x9E3779B9) >>> (Integer.SIZE - SLOT_BITS);
    }

    int count(int slot) {
        return counts.get(slot);
    }

    void record(EntryKey key) {
        counts.incrementAndGet(slotOf(key));
    }

    void recordForAllKeys() {
        for (int slot = 0; slot < counts.length(); slot++) {
            counts.incrementAndGet(slot);
        }
    }
}
