package io.seawall.internal.value;

import io.seawall.IncompatibleValueException;
import io.seawall.internal.codec.DecodedSize;
import io.seawall.spi.Payload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/**
 * Compresses encoded values with the JDK's zlib, which every node has, so that all of a fleet can read them.
 *
 * <pre>
 * at size
 *  0  1  method: 1, for DEFLATE without a wrapper (RFC 1951)
 *  1  4  the length of the encoded value
 *  5  4  its {@link DecodedSize}, since a local copy is weighed before anyone inflates it
 *  9     the compressed bytes
 * </pre>
 */
public final class Compression {
    private static final byte DEFLATE = 1;
    private static final int LENGTH = 1;
    private static final int DECODED_SIZE = 5;
    private static final int HEADER_SIZE = 9;

    /** On JSON, zlib's default level takes over twice as long, and saves 1% more. */
    private static final int LEVEL = 3;

    /** A longer value is first judged by this many bytes from its middle. */
    private static final int SAMPLE = 64 * 1024;

    /** The most output of one call to zlib, for whose end the garbage collector may have to wait. */
    private static final int STEP = 64 * 1024;

    private Compression() {}

    /** Returns an encoded value compressed, or as it is if that would save less than a fifth. */
    static Payload compress(byte[] encoded) {
        boolean promising = encoded.length <= SAMPLE || deflate(encoded, (encoded.length - SAMPLE) / 2, SAMPLE) != null;
        byte[] compressed = promising ? deflate(encoded, 0, encoded.length) : null;
        if (compressed == null) {
            return Payload.of(encoded);
        }
        int decodedSize = (int) Math.min(DecodedSize.estimate(encoded), Integer.MAX_VALUE);
        ByteBuffer.wrap(compressed).put(DEFLATE).putInt(encoded.length).putInt(decodedSize);
        return Payload.compressed(compressed);
    }

    /**
     * Returns the bytes that the codec wrote.
     *
     * @throws IncompatibleValueException if they were compressed and are more than the limit, or the method is unknown
     */
    public static byte[] expand(Payload payload, long limit) throws IOException {
        byte[] bytes = payload.bytes();
        if (!payload.isCompressed()) {
            return bytes;
        }
        if (bytes.length < HEADER_SIZE || bytes[0] != DEFLATE) {
            throw new IncompatibleValueException(
                    "The value is compressed in a way that this version does not know", null);
        }
        long length = field(bytes, LENGTH);
        if (length > limit) {
            throw new IncompatibleValueException(
                    "The value has " + length + " bytes, and max-value-size is " + limit
                            + " bytes on this node. Give all nodes the same max-value-size.",
                    null);
        }
        return inflate(bytes, (int) length);
    }

    /** Returns the length of what {@link #expand} gives. */
    static int lengthOf(Payload payload) {
        byte[] bytes = payload.bytes();
        return payload.isCompressed() && bytes.length >= HEADER_SIZE
                ? (int) Math.min(field(bytes, LENGTH), Integer.MAX_VALUE)
                : bytes.length;
    }

    /** Returns a payload's {@link DecodedSize}, which is never less than what {@link #expand} gives, without inflating. */
    static long decodedSize(Payload payload) {
        byte[] bytes = payload.bytes();
        return payload.isCompressed() && bytes.length >= HEADER_SIZE
                ? Math.max(lengthOf(payload), field(bytes, DECODED_SIZE))
                : DecodedSize.estimate(bytes);
    }

    /** Returns room for the header and then the compressed bytes, or null if they save too little. */
    private static byte @Nullable [] deflate(byte[] bytes, int from, int length) {
        byte[] out = new byte[Math.max(HEADER_SIZE, length - length / 5)];
        Deflater deflater = new Deflater(LEVEL, true);
        try {
            deflater.setInput(bytes, from, length);
            deflater.finish();
            int end = HEADER_SIZE;
            while (!deflater.finished() && end < out.length) {
                end += deflater.deflate(out, end, Math.min(STEP, out.length - end));
            }
            return deflater.finished() ? Arrays.copyOf(out, end) : null;
        } finally {
            deflater.end();
        }
    }

    private static byte[] inflate(byte[] bytes, int length) throws IOException {
        byte[] encoded = new byte[length];
        Inflater inflater = new Inflater(true);
        try {
            inflater.setInput(bytes, HEADER_SIZE, bytes.length - HEADER_SIZE);
            int end = 0;
            for (int step = 1; step > 0 && end < length; end += step) {
                step = inflater.inflate(encoded, end, Math.min(STEP, length - end));
            }
            if (end != length || inflater.inflate(new byte[1]) != 0 || !inflater.finished()) {
                throw new IOException("The compressed value does not have the length that it states");
            }
            return encoded;
        } catch (DataFormatException e) {
            throw new IOException("The compressed value is damaged", e);
        } finally {
            inflater.end();
        }
    }

    private static long field(byte[] bytes, int at) {
        return Integer.toUnsignedLong(ByteBuffer.wrap(bytes).getInt(at));
    }
}
