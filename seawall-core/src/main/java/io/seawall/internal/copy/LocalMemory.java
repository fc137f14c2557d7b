package io.seawall.internal.copy;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import java.util.Collection;
import java.util.Collections;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The one bound on all values that a node holds. Each cache keeps them in a {@link Part} of its own, which has
 * its own bound too. A ledger lists the values of all parts, and evicts the least used, whoever holds them.
 *
 * <p>A part changes the ledger while it holds the key's lock, so the two agree. The ledger never calls a part, as that
 * could deadlock: it queues what it evicts, and the call that caused that empties the queue before it returns.
 */
public final class LocalMemory {
    /** Roughly what a value's places in its part and in the ledger take. */
    private static final int OVERHEAD = 256;

    private final Cache<Place, Charge> ledger;
    private final Queue<Runnable> evictions = new ConcurrentLinkedQueue<>();

    /** Equal for all values of one key, so that a new value inherits the key's record of use. */
    private record Place(Part<?> part, Object key) {}

    private record Charge(Object value, int bytes) {}

    public LocalMemory(long bytes) {
        this.ledger = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(bytes)
                .weigher((Place place, Charge charge) -> charge.bytes)
                .evictionListener(this::queueEviction)
                .build();
    }

    /** Takes a new bound, and evicts only what no longer fits. */
    public void resize(long bytes) {
        ledger.policy().eviction().orElseThrow().setMaximum(bytes);
        finishEvictions();
    }

    private void queueEviction(@Nullable Place place, @Nullable Charge charge, RemovalCause cause) {
        if (place != null && charge != null) {
            evictions.add(() -> place.part.discard(place.key, charge.value));
        }
    }

    private void finishEvictions() {
        for (Runnable eviction = evictions.poll(); eviction != null; eviction = evictions.poll()) {
            eviction.run();
        }
    }

    /** A map with a bound of its own, whose values also count towards the node's. */
    final class Part<V> {
        private final ToLongFunction<V> sizeOf;
        private final Consumer<V> onRemoval;
        private final Cache<Object, V> values;
        private volatile long maximum;

        Part(long bytes, ToLongFunction<V> sizeOf) {
            this(bytes, sizeOf, value -> {});
        }

        /** {@code onRemoval} gets each value that is refused, or is about to go for any reason. */
        Part(long bytes, ToLongFunction<V> sizeOf, Consumer<V> onRemoval) {
            this.onRemoval = onRemoval;
            this.sizeOf = sizeOf;
            this.maximum = bytes;
            this.values = Caffeine.newBuilder()
                    .executor(Runnable::run)
                    .maximumWeight(bytes)
                    .weigher((Object key, V value) -> weightOf(value))
                    .evictionListener(this::refundEvicted)
                    .build();
        }

        /** Returns the key's value without counting that as a use. */
        @Nullable
        V peek(Object key) {
            return values.policy().getIfPresentQuietly(key);
        }

        /** Returns the key's value, and counts that as a use. */
        @Nullable
        V use(Object key) {
            V value = values.getIfPresent(key);
            if (value != null) {
                Charge unused = ledger.getIfPresent(new Place(this, key));
            }
            finishEvictions();
            return value;
        }

        void put(Object key, V value) {
            Place place = new Place(this, key);
            int bytes = weightOf(value);
            values.asMap().compute(key, (same, old) -> {
                if (old != null) {
                    onRemoval.accept(old);
                }
                if (bytes > maximum) {
                    onRemoval.accept(value);
                    // Charging for it first could evict other parts' values for nothing.
                    ledger.invalidate(place);
                    return null;
                }
                ledger.put(place, new Charge(value, bytes));
                return value;
            });
            // Else, while one thread evicts, the others could add thousands of values beyond the bound.
            ledger.cleanUp();
            finishEvictions();
        }

        /** Removes the key's value if it is this very one. */
        void remove(Object key, V value) {
            discard(key, value);
            finishEvictions();
        }

        void removeIf(Predicate<V> unwanted) {
            values.asMap().forEach((key, value) -> {
                if (unwanted.test(value)) {
                    discard(key, value);
                }
            });
            finishEvictions();
        }

        void resize(long bytes) {
            maximum = bytes;
            values.policy().eviction().orElseThrow().setMaximum(bytes);
            finishEvictions();
        }

        Collection<V> values() {
            return Collections.unmodifiableCollection(values.asMap().values());
        }

        long size() {
            return values.estimatedSize();
        }

        /** Unlike {@code computeIfPresent}, {@code compute} waits for a put of the key that is under way. */
        @SuppressWarnings("ReferenceEquality") // An equal value that was put later has a charge of its own.
        private void discard(Object key, Object value) {
            values.asMap().compute(key, (same, held) -> {
                if (held == null || held != value) {
                    return held;
                }
                onRemoval.accept(held);
                ledger.invalidate(new Place(this, key));
                return null;
            });
        }

        private void refundEvicted(@Nullable Object key, @Nullable V value, RemovalCause cause) {
            if (key != null && value != null) {
                onRemoval.accept(value);
                ledger.invalidate(new Place(this, key));
            }
        }

        private int weightOf(V value) {
            return (int) Math.min(Integer.MAX_VALUE, OVERHEAD + sizeOf.applyAsLong(value));
        }
    }
}
