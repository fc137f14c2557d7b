package io.seawall.admin;

import io.seawall.Codec;
import io.seawall.DefaultCodecs;

/**
 * A {@linkplain DefaultCodecs default codec}, or one that hands some of its bytes to a default codec unchanged. A cache
 * may copy a value that it has decoded from such bytes, in place of decoding them again. Any other codec is always
 * called.
 */
public interface CopyableCodec<V> extends Codec<V> {

    /** Tells whether these bytes, which it has decoded, involve no serializer or serialization method of a user's. */
    boolean allowsCopies(byte[] bytes);
}
