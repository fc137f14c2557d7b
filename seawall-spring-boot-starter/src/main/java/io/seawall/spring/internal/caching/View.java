package io.seawall.spring.internal.caching;

import io.seawall.Codec;
import io.seawall.CodecException;
import io.seawall.SeawallCache;
import io.seawall.admin.NodeAdmin;
import io.seawall.admin.SafeText;
import io.seawall.spi.Caller;
import io.seawall.spring.internal.transactions.Change;
import java.time.Duration;
import java.util.Collection;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One of Spring's caches as seen with one value type. */
public final class View {
    /** A caller that holds nothing, and that a value which cannot be encoded must not fail. */
    static final Caller INDEPENDENT = new Caller() {
        @Override
        public boolean isIndependent() {
            return true;
        }

        @Override
        public boolean acceptsDenial() {
            return false;
        }
    };

    private final SeawallCache<String, Object> cache;
    private final Codec<Object> codec;
    private final Predicate<Object> accepted;
    private final NodeAdmin node;

    View(SeawallCache<String, Object> cache, Codec<Object> codec, Predicate<Object> accepted, NodeAdmin node) {
        this.cache = cache;
        this.codec = codec;
        this.accepted = accepted;
        this.node = node;
    }

    public SeawallCache<String, Object> cache() {
        return cache;
    }

    Change put(String key, @Nullable Object value, @Nullable Duration ttl, Collection<String> tags) {
        if (value == null) {
            return new Change.Put(cache, key, () -> null, ttl, tags);
        }
        try {
            return new Change.Put(cache, key, copiesOf(value), ttl, tags);
        } catch (CodecException refusal) {
            node.reportUnencodable(cache.name(), refusal);
        } catch (Exception | StackOverflowError failure) {
            node.reportUnencodable(
                    cache.name(),
                    new CodecException(
                            "A " + value.getClass().getName() + " cannot be written and read back: " + failure,
                            failure));
        }
        // A value that cannot be stored must not fail its method, nor leave the old one in place.
        return new Change.Evict(cache, key);
    }

    /** Returns a value as a hit would give it, or the same instance if it cannot be stored. */
    Object copyOf(Object value) {
        try {
            return codec.decode(codec.encode(value));
        } catch (Exception | StackOverflowError reportedWhenStored) {
            return value;
        }
    }

    /** Returns whether its callers can take a value that was stored through another view. */
    boolean accepts(Object value) {
        return accepted.test(value);
    }

    Codec<Object> codec() {
        return codec;
    }

    /** Keeps bytes, because the caller may change its instance before the commit. The first copy is made at once. */
    private Supplier<@Nullable Object> copiesOf(Object value) throws Exception {
        byte[] bytes = codec.encode(value);
        AtomicReference<@Nullable Object> first = new AtomicReference<>(codec.decode(bytes));
        return () -> Objects.requireNonNullElseGet(first.getAndSet(null), () -> decode(bytes));
    }

    private Object decode(byte[] bytes) {
        try {
            return codec.decode(bytes);
        } catch (Exception failure) {
            throw new CodecException("Cache " + SafeText.quote(cache.name()) + " cannot read what it wrote", failure);
        }
    }
}
