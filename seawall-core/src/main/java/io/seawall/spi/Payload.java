package io.seawall.spi;

/** A value's encoded bytes. */
public final class Payload {

    /** The database has no value for the key. */
    public static final Payload NULL = new Payload(new byte[0]);

    /** The stored bytes are not the ones that were written. Only a store gives this. */
    public static final Payload DAMAGED = new Payload(new byte[0]);

    private final byte[] bytes;

    private Payload(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Wraps an encoded value without copying it. Nobody may change the bytes afterwards. */
    public static Payload of(byte[] bytes) {
        return new Payload(bytes);
    }

    public byte[] bytes() {
        return bytes;
    }

    public boolean isNull() {
        return this == NULL;
    }

    public boolean isDamaged() {
        return this == DAMAGED;
    }
}
