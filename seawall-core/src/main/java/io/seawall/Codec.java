package io.seawall;

import io.seawall.internal.value.JsonCodec;

/** Turns values into bytes and back. It must be thread-safe, and it never sees null. */
public interface Codec<V> {

    /**
     * Returns the default codec, which writes a value's fields as JSON and reads them back as the declared type. It
     * throws {@link CodecException} for a value that would not come back whole. Making one is slow, so keep it.
     */
    static <V> Codec<V> json(ValueType<V> type) {
        return JsonCodec.of(type.type());
    }

    /** Returns bytes that the cache may keep. An exception here fails the load or the put. */
    byte[] encode(V value) throws Exception;

    /**
     * Returns a new value, and neither changes nor keeps {@code bytes}. An exception here makes the cache reload the
     * entry and repair it.
     */
    V decode(byte[] bytes) throws Exception;
}
