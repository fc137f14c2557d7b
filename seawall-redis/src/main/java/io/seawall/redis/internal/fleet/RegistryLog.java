package io.seawall.redis.internal.fleet;

import static io.seawall.spi.FleetRegistry.LOGGED_WRITES;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.redis.internal.format.EntryFormat;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * The log of a section's changes: a hash whose fields are the slots of a ring. Each logged write raises the section's
 * version by one, modulo the size of the ring, so two versions tell which slots lie between them. A writer that keeps
 * no log leaves a gap in the chain of versions. A slot holds these fields, big-endian:
 *
 * <pre>
 * at size
 *  0  8  the version before the write, which also picks the slot
 *  8  8  the version after it
 * 16  4  the CRC-32C of the rest
 * 20     for each item, four bytes of length and its name
 * </pre>
 */
final class RegistryLog {
    /** A write with longer names than this in all is not logged. */
    private static final int LONGEST_NAMES = 64 * 1024;

    private static final int NAMES_AT = 20;

    private RegistryLog() {}

    /** Returns what follows the versions in a slot, or nothing if that is too long. */
    static byte[] encode(Collection<String> names) {
        List<byte[]> encoded = names.stream().map(name -> name.getBytes(UTF_8)).toList();
        long size =
                encoded.stream().mapToLong(name -> Integer.BYTES + name.length).sum();
        if (size > LONGEST_NAMES) {
            return new byte[0];
        }
        ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES + (int) size).putInt(0);
        encoded.forEach(name -> bytes.putInt(name.length).put(name));
        return bytes.putInt(0, (int) EntryFormat.crcOf(bytes.array(), Integer.BYTES))
                .array();
    }

    /** Returns the slots that would hold the writes between two versions; none if the log cannot explain them. */
    static List<Long> slotsBetween(long from, long to) {
        int writes = from == 0 || to < from ? 0 : Math.floorMod(to - from, LOGGED_WRITES);
        return LongStream.range(from, from + writes)
                .mapToObj(version -> version % LOGGED_WRITES)
                .toList();
    }

    /** Returns the names in those slots, if they are intact and lead from one version to the other. */
    static Optional<Set<String>> namesIn(List<Object> slots, long from, long to) {
        Set<String> names = new HashSet<>();
        long version = from;
        for (Object slot : slots) {
            if (!(slot instanceof byte[] bytes) || bytes.length < NAMES_AT) {
                return Optional.empty();
            }
            ByteBuffer fields = ByteBuffer.wrap(bytes);
            if (fields.getLong() != version) {
                return Optional.empty();
            }
            version = fields.getLong();
            if (fields.getInt() != (int) EntryFormat.crcOf(bytes, NAMES_AT)) {
                return Optional.empty();
            }
            while (fields.hasRemaining()) {
                byte[] name = new byte[fields.getInt()];
                fields.get(name);
                names.add(new String(name, UTF_8));
            }
        }
        return version == to ? Optional.of(names) : Optional.empty();
    }
}
