package io.seawall.redis.internal.format;

import io.seawall.spi.Payload;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The bytes of a payload that has tags: one that is 1 if the value is null, two for the number of tags, each tag as
 * {@link java.io.DataOutput#writeUTF} writes it, and the encoded value.
 */
final class TaggedFormat {
    private TaggedFormat() {}

    /** Returns the encoded value alone if there are no tags. */
    static byte[] bytesOf(Payload payload) {
        if (payload.tags().isEmpty()) {
            return payload.bytes();
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(payload.bytes().length + 256);
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeBoolean(payload.isNull());
            out.writeShort(payload.tags().size());
            for (String tag : payload.tags()) {
                out.writeUTF(tag);
            }
            out.write(payload.bytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static Payload decode(byte[] bytes, int from, boolean compressed) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes, from, bytes.length - from))) {
            boolean isNull = in.readBoolean();
            List<String> tags = new ArrayList<>();
            for (int left = in.readUnsignedShort(); left > 0; left--) {
                tags.add(in.readUTF());
            }
            return (isNull ? Payload.NULL : EntryFormat.valueFrom(bytes, bytes.length - in.available(), compressed))
                    .withTags(tags);
        } catch (IOException cutShort) {
            return Payload.DAMAGED;
        }
    }
}
