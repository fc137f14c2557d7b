package io.seawall.spi;

import java.util.List;

/** A value's encoded bytes, and its tags. */
public final class Payload {
    /** The most tags on one value. */
    public static final int MAX_TAGS = 1_000;

    /** The database has no value for the key. */
    public static final Payload NULL = new Payload(new byte[0], true, false, List.of());

    /** The stored bytes are not the ones that were written. Only a store gives this. */
    public static final Payload DAMAGED = new Payload(new byte[0], false, false, List.of());

    private final byte[] bytes;
    private final boolean isNull;
    private final boolean isCompressed;
    private final List<String> tags;

    private Payload(byte[] bytes, boolean isNull, boolean isCompressed, List<String> tags) {
        this.bytes = bytes;
        this.isNull = isNull;
        this.isCompressed = isCompressed;
        this.tags = tags;
    }

    /** Wraps an encoded value without copying it. Nobody may change the bytes afterwards. */
    public static Payload of(byte[] bytes) {
        return new Payload(bytes, false, false, List.of());
    }

    /** As {@link #of}, for bytes that the engine has compressed. A store keeps that fact, and need not understand them. */
    public static Payload compressed(byte[] bytes) {
        return new Payload(bytes, false, true, List.of());
    }

    /** Returns the same value with these tags, which are distinct, not empty, and of a few hundred characters at most. */
    public Payload withTags(List<String> newTags) {
        return newTags.isEmpty() ? this : new Payload(bytes, isNull, isCompressed, List.copyOf(newTags));
    }

    public byte[] bytes() {
        return bytes;
    }

    public List<String> tags() {
        return tags;
    }

    public boolean isNull() {
        return isNull;
    }

    public boolean isCompressed() {
        return isCompressed;
    }

    public boolean isDamaged() {
        return this == DAMAGED;
    }
}
