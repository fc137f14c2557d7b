package io.seawall.internal.value;

import io.seawall.Codec;
import io.seawall.admin.CopyableCodec;
import io.seawall.internal.codec.Template;
import io.seawall.spi.Payload;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An encoded value that many callers may read. Each gets its own instance, unless instances are shared. */
public final class EncodedValue {
    private static final int TAG_OVERHEAD = 48;

    private final Payload payload;
    private volatile @Nullable Decoded shared;

    /** A compressed value's encoded bytes, kept while each read has to decode them. */
    private volatile byte @Nullable [] expanded;

    /** Racy on purpose: a lost write only puts the template off by a read. */
    private boolean decodedBefore;

    // One codec gets one try at a template, which stays null if the value cannot be copied. The codec is written last.
    private volatile @Nullable Codec<?> templateCodec;
    private @Nullable Template template;

    // Caches of one name may differ in their value type, so an instance is good only for the codec that made it.
    public record Decoded(Codec<?> codec, Object instance) {}

    public EncodedValue(Payload payload) {
        this.payload = payload;
    }

    public Payload payload() {
        return payload;
    }

    public List<String> tags() {
        return payload.tags();
    }

    /** Returns how many bytes the codec wrote. */
    public int length() {
        return Compression.lengthOf(payload);
    }

    /** Returns roughly the bytes that it takes on the heap, with the shared instance, template or expanded bytes that it may get. */
    public long size() {
        // A user's codec may have compressed it.
        Decoded decoded = shared;
        long known = decoded != null && decoded.instance instanceof String text ? text.length() : 0;
        return payload.bytes().length
                + Math.max(known, Compression.decodedSize(payload))
                + tags().stream().mapToLong(tag -> TAG_OVERHEAD + tag.length()).sum();
    }

    /** Returns the instance that this codec's callers share, if there is one yet. */
    @SuppressWarnings("unchecked") // This codec made it.
    public <V> @Nullable V sharedInstance(Codec<V> codec) {
        Decoded decoded = shared;
        return decoded != null && decoded.codec == codec ? (V) decoded.instance : null;
    }

    public @Nullable Decoded decoded() {
        return shared;
    }

    /** Hands this instance to every later caller that uses this codec. */
    public <V> void share(Codec<V> codec, V instance) {
        shared = new Decoded(codec, instance);
        expanded = null;
    }

    /** Returns a new instance without decoding, or null if this codec has no template or the copy fails. */
    @SuppressWarnings("unchecked") // This codec made what the template was taken from.
    <V> @Nullable V tryCopy(Codec<V> codec) {
        Template own = templateCodec == codec ? template : null;
        return own == null ? null : (V) own.tryCopy();
    }

    /** Takes a template from an instance that no caller has yet, but not from the first: many values are read once. */
    <V> void prepareCopies(Codec<V> codec, V decoded, byte[] bytes) {
        if (!decodedBefore) {
            decodedBefore = true;
        } else if (templateCodec == null
                && codec instanceof CopyableCodec<V> copyable
                && copyable.allowsCopies(bytes)) {
            Template taken = Template.of(decoded, bytes);
            synchronized (this) {
                if (templateCodec == null) {
                    template = taken;
                    templateCodec = codec;
                }
            }
            if (taken != null) {
                expanded = null;
            }
        }
    }

    /** Returns what the codec wrote, or null if the database has no value. It inflates no more than the limit. */
    byte @Nullable [] bytes(long limit) throws IOException {
        if (payload.isDamaged()) {
            throw new IOException("The stored bytes are not the ones that were written");
        }
        if (!payload.isCompressed()) {
            return payload.isNull() ? null : payload.bytes();
        }
        byte[] bytes = expanded;
        if (bytes == null) {
            bytes = Compression.expand(payload, limit);
            expanded = shared == null && template == null ? bytes : null;
        }
        return bytes;
    }
}
