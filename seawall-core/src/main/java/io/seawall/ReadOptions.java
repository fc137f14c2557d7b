package io.seawall;

import java.util.OptionalLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Options that decide whether the result of one read's load is stored. Immutable. */
public final class ReadOptions<V> {
    private static final ReadOptions<Object> DEFAULTS = new ReadOptions<>(value -> true, OptionalLong.empty());

    private final Predicate<? super @Nullable V> storeIf;
    private final OptionalLong since;

    private ReadOptions(Predicate<? super @Nullable V> storeIf, OptionalLong since) {
        this.storeIf = storeIf;
        this.since = since;
    }

    /** Returns options that store every result. */
    @SuppressWarnings("unchecked") // The predicate takes any value.
    public static <V> ReadOptions<V> defaults() {
        return (ReadOptions<V>) DEFAULTS;
    }

    /**
     * Stores the result only if it passes this test, which is also called with null. A rejected result still goes to
     * the callers on this node that were waiting for it.
     */
    public ReadOptions<V> storeIf(Predicate<? super @Nullable V> test) {
        return new ReadOptions<>(test, since);
    }

    /**
     * Says that the loader reads a database snapshot taken no earlier than this {@link Seawall#nanoTime()}, as it does
     * inside a transaction. If the key has changed since then, or the snapshot is over a minute old, the result goes to
     * this caller alone.
     */
    public ReadOptions<V> since(long nanoTime) {
        return new ReadOptions<>(storeIf, OptionalLong.of(nanoTime));
    }

    /** Returns whether this result may be stored. */
    public boolean allowsStoring(@Nullable V value) {
        return storeIf.test(value);
    }

    /** Returns when the loader's snapshot was taken, if it reads one. */
    public OptionalLong snapshotTime() {
        return since;
    }
}
