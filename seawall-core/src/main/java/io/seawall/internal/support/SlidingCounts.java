package io.seawall.internal.support;

import io.seawall.spi.EntryKey;
import io.seawall.spi.ReadCounts.Count;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads per key over a sliding window, in a table of fixed size. A key may live in either of two slots. If both are
 * taken, a new key competes for the one with the smaller sum. The slot adds up the reads of competing keys, and starts
 * again whenever its own key is counted. When those reads reach its key's sum, the new key takes the slot.
 */
public final class SlidingCounts {
    private static final int BUCKETS_PER_WINDOW = 10;

    private final @Nullable Slot[] slots;

    /** Makes a table whose size is a power of two, up to 65,536. */
    public SlidingCounts(int size) {
        this.slots = new Slot[size];
    }

    /** Adds reads, and returns the key's sum. */
    public synchronized long add(Count count, long now) {
        int first = indexOf(count.key(), 0);
        int second = indexOf(count.key(), 1);
        Slot slot = find(count.key(), count.window());
        if (slot == null) {
            int index = sumAt(first, now) <= sumAt(second, now) ? first : second;
            Slot taken = slots[index];
            if (taken != null && taken.survives(count.reads(), now)) {
                return count.reads();
            }
            slot = new Slot(count.key(), count.window(), now);
            slots[index] = slot;
        }
        return slot.add(count.reads(), now);
    }

    public synchronized long sum(EntryKey key, long window, long now) {
        Slot slot = find(key, window);
        return slot == null ? 0 : slot.sum(now);
    }

    public synchronized List<Count> sums(long now) {
        List<Count> sums = new ArrayList<>();
        for (Slot slot : slots) {
            long sum = slot == null ? 0 : slot.sum(now);
            if (slot != null && sum > 0) {
                sums.add(new Count(slot.key, sum, slot.window));
            }
        }
        return sums;
    }

    private @Nullable Slot find(EntryKey key, long window) {
        for (int way = 0; way < 2; way++) {
            Slot slot = slots[indexOf(key, way)];
            if (slot != null && slot.window == window && slot.key.equals(key)) {
                return slot;
            }
        }
        return null;
    }

    private long sumAt(int index, long now) {
        Slot slot = slots[index];
        return slot == null ? 0 : slot.sum(now);
    }

    private int indexOf(EntryKey key, int way) {
        long mixed = (key.cache().hashCode() * 31L + key.text().hashCode()) * 0x9E3779B97F4A7C15L;
        return (int) (mixed >>> (way == 0 ? 48 : 32)) & (slots.length - 1);
    }

    private static final class Slot {
        final EntryKey key;
        final long window;
        private final long bucketSpan;

        // One more than a window's worth: the oldest counts for the part of it that is still inside.
        private final long[] buckets = new long[BUCKETS_PER_WINDOW + 1];
        private long newest;
        private long competingReads;

        Slot(EntryKey key, long window, long now) {
            this.key = key;
            this.window = window;
            this.bucketSpan = Math.max(1, window / BUCKETS_PER_WINDOW);
            this.newest = now / bucketSpan;
        }

        long add(long reads, long now) {
            long before = sum(now);
            buckets[(int) (newest % buckets.length)] += reads;
            competingReads = 0;
            return before + reads;
        }

        boolean survives(long reads, long now) {
            competingReads += reads;
            return competingReads < sum(now);
        }

        long sum(long now) {
            long current = now / bucketSpan;
            for (long bucket = Math.max(newest, current - buckets.length) + 1; bucket <= current; bucket++) {
                buckets[(int) (bucket % buckets.length)] = 0;
            }
            newest = Math.max(newest, current);
            long total = 0;
            for (long reads : buckets) {
                total += reads;
            }
            double outside = (double) (now % bucketSpan) / bucketSpan;
            return total - (long) (buckets[(int) ((newest + 1) % buckets.length)] * outside);
        }
    }
}
