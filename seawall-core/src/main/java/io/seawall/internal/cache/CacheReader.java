package io.seawall.internal.cache;

import io.seawall.ReadOptions;
import io.seawall.internal.copy.LocalCopies;
import io.seawall.internal.copy.LocalCopy;
import io.seawall.internal.copy.ReplicaReader;
import io.seawall.internal.flight.Flights;
import io.seawall.internal.flight.Goal;
import io.seawall.internal.hot.HotKeys;
import io.seawall.internal.key.CacheKey;
import io.seawall.internal.loader.BoundLoader;
import io.seawall.internal.policy.Policies;
import io.seawall.internal.stats.CacheCounters;
import io.seawall.internal.support.TaskRunner;
import io.seawall.internal.value.ValueMapper;
import io.seawall.spi.Scheduler;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** What the reads of one typed cache work with, and the local hit, which needs no {@link KeyRead}. */
public record CacheReader<K, V>(
        ValueMapper<K, V> values,
        @Nullable Function<? super K, ? extends @Nullable V> fallback,
        LocalCopies copies,
        ReplicaReader replicas,
        Flights flights,
        Policies policies,
        HotKeys hotKeys,
        CacheCounters counters,
        Scheduler scheduler,
        RandomGenerator random) {
    /** What {@link #localHit} returns when it has no answer. */
    static final Object MISS = new Object();

    /** The fast path: one lookup, one clock read, no allocation. It leaves reloads and failures to a {@link KeyRead}. */
    @Nullable
    @SuppressWarnings("unchecked") // This cache's codec made the value.
    Object localHit(K key, Object localKey, ReadOptions<V> options) {
        // First, since a clock read waits for all loads before it, and those after it can overlap.
        long now = scheduler.nanoTime();
        LocalCopy copy = copies.findByLocalKey(localKey);
        if (copy == null || (!copy.isReady(now) && !renew(copy, now))) {
            return MISS;
        }
        Object value = copy.sharedInstance(values.codec());
        if (value == null) {
            value = decode(copy);
            if (value == MISS) {
                return MISS;
            }
        }
        if (!copy.hasTags() && values.needsTags(key, (V) value, options)) {
            return MISS;
        }
        countLocalHit(copy);
        if (now >= copy.freshUntil()) {
            counters.staleServed.increment();
        }
        return value;
    }

    /** Returns a read that is not started yet. {@code caller} runs its steps. */
    KeyRead<K, V> newRead(
            Goal goal, K key, CacheKey id, BoundLoader<K> loader, ReadOptions<V> options, TaskRunner caller) {
        return new KeyRead<>(
                this, options.caller().bypassesCache() ? Goal.BYPASS : goal, key, id, loader, options, caller);
    }

    void countLocalHit(LocalCopy copy) {
        counters.localHits.increment();
        int reads = copy.sampleRead(random);
        if (reads > 0) {
            hotKeys.count(copy.key().entry(), reads, policies.settings().hot());
        }
    }

    private @Nullable Object decode(LocalCopy copy) {
        try {
            V value = copies.substitutes().decode(values, copy.key().entry(), copy.valueId(), copy.encoded());
            copy.noteSharedInstance();
            return value;
        } catch (Exception unreadable) {
            return MISS;
        }
    }

    /** Returns whether the copy can then be served with no other maintenance. */
    private boolean renew(LocalCopy copy, long now) {
        copies.renew(copy, now);
        return copy.isReady(now);
    }
}
