package io.seawall;

import io.seawall.spi.Caller;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What one read says about its caller, and about the result of its own load. Immutable. */
public final class ReadOptions<V> {
    private static final ReadOptions<Object> DEFAULTS =
            new ReadOptions<>(value -> true, value -> null, value -> List.of(), OptionalLong.empty(), Caller.PLAIN);

    private final Predicate<? super @Nullable V> storeIf;
    private final Function<? super @Nullable V, @Nullable Duration> ttl;
    private final Function<? super @Nullable V, ? extends Collection<String>> tags;
    private final OptionalLong since;
    private final Caller caller;

    private ReadOptions(
            Predicate<? super @Nullable V> storeIf,
            Function<? super @Nullable V, @Nullable Duration> ttl,
            Function<? super @Nullable V, ? extends Collection<String>> tags,
            OptionalLong since,
            Caller caller) {
        this.storeIf = storeIf;
        this.ttl = ttl;
        this.tags = tags;
        this.since = since;
        this.caller = caller;
    }

    /** Returns options that store every result. */
    @SuppressWarnings("unchecked") // The predicate takes any value.
    public static <V> ReadOptions<V> defaults() {
        return (ReadOptions<V>) DEFAULTS;
    }

    /**
     * Stores the result only if it passes this test, which is also called with null. A rejected value goes to this
     * caller alone, and callers that were waiting run their own loaders. A rejected null is shared with them.
     */
    public ReadOptions<V> storeIf(Predicate<? super @Nullable V> test) {
        return new ReadOptions<>(test, ttl, tags, since, caller);
    }

    /**
     * Computes the TTL of what this caller's loader returns, which may be null. No jitter is added. A value whose TTL
     * is zero or less is returned but not stored. If the function returns null, the cache decides as usual.
     */
    public ReadOptions<V> ttl(Function<? super @Nullable V, @Nullable Duration> ofValue) {
        return new ReadOptions<>(storeIf, Objects.requireNonNull(ofValue, "ofValue"), tags, since, caller);
    }

    /** Gives what this caller's loader returns, which may be null, these tags beside those of its cache. */
    public ReadOptions<V> tags(Function<? super @Nullable V, ? extends Collection<String>> ofValue) {
        return new ReadOptions<>(storeIf, ttl, Objects.requireNonNull(ofValue, "ofValue"), since, caller);
    }

    /**
     * Says that the loader reads a database snapshot taken no earlier than this {@link Seawall#nanoTime()}, as it does
     * inside a transaction. If the key or a tag has changed since then, or the snapshot is over a minute old, the result goes to
     * this caller alone.
     */
    public ReadOptions<V> since(long nanoTime) {
        return new ReadOptions<>(storeIf, ttl, tags, OptionalLong.of(nanoTime), caller);
    }

    /**
     * Says that the caller holds a pooled connection, which its loader uses. Another caller's load may be waiting for
     * that connection, so this caller is the first choice to load, and waits only briefly for one that holds none.
     */
    public ReadOptions<V> holdingConnection() {
        return caller.hasWritten() ? this : by(ConnectionHolder.READER);
    }

    /**
     * As {@link #holdingConnection}, in a transaction that has written or locked rows. The caller takes cached values
     * as usual, but what it loads is neither stored nor shared.
     */
    public ReadOptions<V> withUncommittedWrites() {
        return by(ConnectionHolder.WRITER);
    }

    /** Describes the caller in full, in place of the two methods above. It is for framework integrations. */
    public ReadOptions<V> by(Caller described) {
        return new ReadOptions<>(storeIf, ttl, tags, since, Objects.requireNonNull(described, "caller"));
    }

    /** Returns whether this result may be stored. */
    public boolean allowsStoring(@Nullable V value) {
        return storeIf.test(value);
    }

    /** Returns the TTL that this read gives its result, or null if the cache decides. */
    public @Nullable Duration ttlOf(@Nullable V value) {
        return ttl.apply(value);
    }

    /** Returns the tags that this read gives its result. */
    public Collection<String> tagsOf(@Nullable V value) {
        return tags.apply(value);
    }

    /** Returns when the loader's snapshot was taken, if it reads one. */
    public OptionalLong snapshotTime() {
        return since;
    }

    /** Returns what is known of the caller. */
    public Caller caller() {
        return caller;
    }

    /** A caller that holds a connection of a pool that Seawall cannot see. */
    private enum ConnectionHolder implements Caller {
        READER,
        WRITER;

        @Override
        public List<Pool> connections() {
            return List.of(Pool.UNKNOWN);
        }

        @Override
        public boolean hasWritten() {
            return this == WRITER;
        }
    }
}
