package io.seawall.redis.internal.format;

import io.seawall.spi.KeyFilters;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A filter of existing keys is 64 blocked Bloom filters, its <em>parts</em>. The top six bits of a key's hash pick the
 * part. The rest give its <em>probe</em>: four bytes that pick a block of 64 bytes, and two for each of eight bits in
 * that block. So a script reads and writes a key with one command each.
 *
 * <p>A part is a string: the byte 1, the number of blocks (4 bytes), when its build began (7), the history of the server
 * that it was built on (8), and the blocks. The log of a build is the byte 1, its token (8), when it began (7), a count
 * (4), and that many probes.
 */
public final class BloomFormat {
    public static final int PARTS = 64;

    private static final int PART_SHIFT = 58;
    private static final int BLOCK_SIZE = 64;
    private static final int BITS_SET = 8;

    /** 16 bits for each key let about one absent key in a thousand pass, and one in a hundred at half as many keys more. */
    private static final int KEYS_PER_BLOCK = 32;

    /** Room for 32,000 keys in all, so that a small table can grow. */
    private static final int MIN_BLOCKS = 16;

    private BloomFormat() {}

    public static int partOf(long hash) {
        return (int) (hash >>> PART_SHIFT);
    }

    public static long inPart(long hash, int part) {
        return (hash & ((1L << PART_SHIFT) - 1)) | (long) part << PART_SHIFT;
    }

    public static byte[] probeOf(long hash) {
        ByteBuffer probe =
                ByteBuffer.allocate(Integer.BYTES + BITS_SET * Short.BYTES).putInt((int) hash);
        for (int i = 0; i < BITS_SET; i++) {
            probe.putShort((short) bitOf(hash, i));
        }
        return probe.array();
    }

    /** Returns the blocks of each part. */
    public static byte[][] build(long[] hashes, int count) {
        int[] sizes = new int[PARTS];
        Arrays.stream(hashes, 0, count).forEach(hash -> sizes[partOf(hash)]++);
        byte[][] parts = new byte[PARTS][];
        Arrays.setAll(parts, part -> new byte[Math.max(MIN_BLOCKS, sizes[part] / KEYS_PER_BLOCK + 1) * BLOCK_SIZE]);
        Arrays.stream(hashes, 0, count).forEach(hash -> add(hash, parts[partOf(hash)]));
        return parts;
    }

    private static void add(long hash, byte[] blocks) {
        int block = Integer.remainderUnsigned((int) hash, blocks.length / BLOCK_SIZE) * BLOCK_SIZE;
        for (int i = 0; i < BITS_SET; i++) {
            int bit = bitOf(hash, i);
            blocks[block + bit / Byte.SIZE] |= (byte) (1 << (bit % Byte.SIZE));
        }
    }

    private static int bitOf(long hash, int number) {
        return (int) KeyFilters.mix(hash + number * 0x9E3779B97F4A7C15L) & (BLOCK_SIZE * Byte.SIZE - 1);
    }
}
