package io.seawall.testing.history;

import io.seawall.Codec;
import io.seawall.IncompatibleValueException;
import java.nio.ByteBuffer;

/**
 * The codec of one version of the application, which cannot read another version's rows.
 *
 * @param namesTheCause whether its failure says that the row is of another version
 */
public record VersionCodec(int version, boolean namesTheCause) implements Codec<Row> {
    /** For a fleet in which all nodes read each other's rows. */
    public static final VersionCodec ONLY = new VersionCodec(0, true);

    @Override
    public byte[] encode(Row row) {
        return ByteBuffer.allocate(3 * Integer.BYTES + Long.BYTES)
                .putInt(version)
                .putInt(row.key())
                .putInt(row.version())
                .putLong(row.source())
                .array();
    }

    @Override
    public Row decode(byte[] bytes) {
        ByteBuffer stored = ByteBuffer.wrap(bytes);
        if (stored.getInt() != version) {
            throw namesTheCause
                    ? new IncompatibleValueException("Another version", null)
                    : new IllegalStateException("Bad bytes");
        }
        return new Row(stored.getInt(), stored.getInt(), stored.getLong());
    }
}
