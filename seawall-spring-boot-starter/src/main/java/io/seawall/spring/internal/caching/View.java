package io.seawall.spring.internal.caching;

import io.seawall.Codec;
import io.seawall.SeawallCache;
import io.seawall.internal.support.Text;
import io.seawall.internal.support.ThrottledLog;
import io.seawall.spring.internal.transactions.Change;
import org.jspecify.annotations.Nullable;

/** One of Spring's caches as seen with one value type. */
public record View(SeawallCache<String, Object> cache, Codec<Object> codec, ThrottledLog log) {

    /** Returns whether a value can be stored whole. One that cannot is logged, and must not fail its method. */
    public boolean canStore(@Nullable Object value) {
        try {
            if (value != null) {
                codec.encode(value);
            }
            return true;
        } catch (Exception refusal) {
            log.warn(() -> "A value is not cached in " + Text.quote(cache.name()) + ". " + refusal.getMessage(), null);
            return false;
        }
    }

    public Change put(String key, @Nullable Object value) {
        return canStore(value) ? new Change.Put(cache, key, value) : new Change.Evict(cache, key);
    }
}
