package io.seawall;

/** Turns values into bytes and back. It must be thread-safe, and it never sees null. */
public interface Codec<V> {

    /** Returns bytes that the cache may keep. An exception here fails the load or the put. */
    byte[] encode(V value) throws Exception;

    /**
     * Returns a new value, and neither changes nor keeps {@code bytes}. An exception here makes the cache reload the
     * entry and repair it; but see {@link IncompatibleValueException}.
     */
    V decode(byte[] bytes) throws Exception;
}
