package io.seawall.internal.value;

import io.seawall.Codec;
import io.seawall.spi.Payload;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An encoded value that many callers may read. Each decodes its own instance, unless instances are shared. */
public final class EncodedValue {
    private static final int TAG_OVERHEAD = 48;

    private final Payload payload;
    private volatile @Nullable Decoded shared;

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

    /** Returns roughly the bytes that it takes on the heap, beside a shared instance. */
    public long size() {
        return payload.bytes().length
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
    }

    /** Returns a new instance, or null if the database has no value. */
    public <V> @Nullable V decode(Codec<V> codec) throws Exception {
        if (payload.isDamaged()) {
            throw new IOException("The stored bytes are not the ones that were written");
        }
        return payload.isNull() ? null : codec.decode(payload.bytes());
    }
}
