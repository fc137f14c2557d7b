package io.seawall.spring.internal.caching;

import io.seawall.CodecException;
import io.seawall.SeawallCache;
import io.seawall.admin.SafeText;
import io.seawall.spring.internal.transactions.Change;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One of Spring's caches as seen with one value type. */
public final class View {
    private static final System.Logger LOG = System.getLogger("io.seawall");
    private static final long WARNING_PAUSE = Duration.ofSeconds(10).toNanos();

    private final SeawallCache<String, Object> cache;
    private final SpringValues codec;
    private final LongSupplier clock;
    private final AtomicLong nextWarningAt = new AtomicLong(Long.MIN_VALUE);

    View(SeawallCache<String, Object> cache, SpringValues codec, LongSupplier clock) {
        this.cache = cache;
        this.codec = codec;
        this.clock = clock;
    }

    public SeawallCache<String, Object> cache() {
        return cache;
    }

    public Change put(String key, @Nullable Object value) {
        if (value == null) {
            return new Change.Put(cache, key, () -> null);
        }
        // As bytes, because the caller may change its instance before the commit.
        byte[] bytes = encode(value);
        return bytes == null ? new Change.Evict(cache, key) : new Change.Put(cache, key, () -> decode(bytes));
    }

    SpringValues codec() {
        return codec;
    }

    boolean canStore(@Nullable Object value) {
        return value == null || encode(value) != null;
    }

    /** Returns null for a value that cannot be stored whole. That is logged, and must not fail its method. */
    private byte @Nullable [] encode(Object value) {
        try {
            return codec.encode(value);
        } catch (Exception refusal) {
            long now = clock.getAsLong();
            if (nextWarningAt.getAndUpdate(due -> now < due ? due : now + WARNING_PAUSE) <= now) {
                LOG.log(
                        Level.WARNING,
                        "A value is not cached in " + SafeText.quote(cache.name()) + ". " + refusal.getMessage());
            }
            return null;
        }
    }

    private Object decode(byte[] bytes) {
        try {
            return codec.decode(bytes);
        } catch (Exception failure) {
            throw new CodecException("Cache " + SafeText.quote(cache.name()) + " cannot read what it wrote", failure);
        }
    }
}
