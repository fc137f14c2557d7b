package io.seawall.redis.internal.topology;

import io.lettuce.core.cluster.SlotHash;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One of 64 fixed ranges of a cluster's slots. It has a change table, markers and parts of filters, which a hash tag puts
 * in one slot of that range. So they are nearly always on the same server as the range's entries, and every node finds
 * them whatever it knows of the cluster. Outside a cluster there is only the first partition.
 */
public record Partition(int index, String hashTag, int slot) {
    public static final int COUNT = 64;

    /** Only every fourth partition has markers of clears, since a clear must move all of those. */
    private static final int CLEAR_STRIDE = 4;

    private static final int WIDTH = SlotHash.SLOT_COUNT / COUNT;
    private static final List<Partition> ALL =
            IntStream.range(0, COUNT).mapToObj(Partition::numbered).toList();
    private static final List<Partition> WITH_CLEARS =
            ALL.stream().filter(Partition::hasClears).toList();

    public static List<Partition> all(SlotMap slots) {
        return slots.isCluster() ? ALL : ALL.subList(0, 1);
    }

    public static List<Partition> withClears(SlotMap slots) {
        return slots.isCluster() ? WITH_CLEARS : ALL.subList(0, 1);
    }

    public static Partition at(SlotMap slots, int index) {
        return ALL.get(slots.isCluster() ? index : 0);
    }

    public static Partition of(SlotMap slots, byte[] key) {
        return ALL.get(slots.isCluster() ? SlotHash.getSlot(key) / WIDTH : 0);
    }

    /** Returns a partition with markers of clears, on the key's own server if that has one. Any of them would be right. */
    public static Partition withClearsNear(SlotMap slots, byte[] key) {
        if (!slots.isCluster()) {
            return ALL.get(0);
        }
        int slot = SlotHash.getSlot(key);
        for (Partition each : WITH_CLEARS) {
            if (slots.ownerOf(each.slot) == slots.ownerOf(slot)) {
                return each;
            }
        }
        return WITH_CLEARS.get(slot / WIDTH / CLEAR_STRIDE);
    }

    /** Returns whether this partition and the key are on one server. */
    public boolean isBeside(SlotMap slots, byte[] key) {
        return slots.ownerOf(slot) == slots.ownerOf(key);
    }

    public boolean hasClears() {
        return index % CLEAR_STRIDE == 0;
    }

    /** The hash tag is the least number that falls in the range. */
    private static Partition numbered(int index) {
        for (int number = 0; ; number++) {
            int slot = SlotHash.getSlot(Integer.toString(number));
            if (slot / WIDTH == index) {
                return new Partition(index, Integer.toString(number), slot);
            }
        }
    }
}
