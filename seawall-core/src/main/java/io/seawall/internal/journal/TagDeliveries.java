package io.seawall.internal.journal;

import java.util.List;

/**
 * Tells which pending tags were delivered while a read was out, since only its reply shows which of them matter. Tags
 * that share a slot cost such a read one more command.
 */
final class TagDeliveries {
    private static final int SLOTS = 256;

    /** By a hash of the tag, the count after its last delivery. */
    private final long[] countAfter = new long[SLOTS];

    private volatile long count;

    long count() {
        return count;
    }

    synchronized void add(ChangeTarget tag) {
        count = count + 1;
        countAfter[slotOf(tag)] = count;
    }

    synchronized boolean anySince(List<ChangeTarget> tags, long countBefore) {
        return tags.stream().anyMatch(tag -> countAfter[slotOf(tag)] > countBefore);
    }

    private static int slotOf(ChangeTarget tag) {
        return Math.floorMod(tag.hashCode(), SLOTS);
    }
}
