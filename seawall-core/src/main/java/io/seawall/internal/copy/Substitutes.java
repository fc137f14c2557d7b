package io.seawall.internal.copy;

import io.seawall.Codec;
import io.seawall.IncompatibleValueException;
import io.seawall.internal.policy.Policies;
import io.seawall.internal.value.EncodedValue;
import io.seawall.internal.value.Outcome;
import io.seawall.internal.value.ValueMapper;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Lifetime;
import io.seawall.spi.Scheduler;
import io.seawall.spi.StoredValue;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Values that this node loaded in place of stored ones that it cannot decode. If it replaced those instead, two versions
 * of an application would reload each other's entries without end.
 *
 * <p>A substitute is found only by the id of the stored value, and its load began after that value was seen. So it is
 * at least as new as that value, may be served wherever that could, and needs no invalidation of its own. That holds
 * only if the stored value has all of its tags.
 */
public final class Substitutes {
    /** A value of this age is replaced after all, so that a fleet shares its entries again after a rollout. */
    private static final long LEFT_ALONE = Duration.ofMinutes(5).toNanos();

    private static final long LONGEST_LIFE = Duration.ofHours(1).toNanos();

    /** Caches of one name may differ in their value type, and each type needs its own. */
    private static final int MAX_PER_KEY = 4;

    /** Roughly what a key's record, or one substitute, takes beside its value and its key's text. */
    private static final int OVERHEAD = 128;

    private final Policies policies;
    private final LocalMemory memory;
    private final Scheduler clock;

    /** Null while it would be empty, which is nearly always. */
    private volatile LocalMemory.@Nullable Part<Unreadable> byKey;

    private volatile long kept;

    /**
     * A key's last unreadable value. It has no substitutes if this node set out to replace it.
     *
     * @param lacksTags whether a load in its place had tags that it does not have
     */
    private record Unreadable(String key, long valueId, List<Substitute> newestFirst, long until, boolean lacksTags) {}

    private static final class Substitute {
        final EncodedValue encoded;
        final long number;
        final long until;

        /** A codec that needed it, and so need not fail on the stored value again. */
        volatile @Nullable Codec<?> neededBy;

        Substitute(EncodedValue encoded, long number, long until) {
            this.encoded = encoded;
            this.number = number;
            this.until = until;
        }
    }

    Substitutes(Policies policies, LocalMemory memory, Scheduler clock) {
        this.memory = memory;
        this.policies = policies;
        this.clock = clock;
    }

    /** Decodes a stored value or else a substitute for it. If neither works, throws the stored value's failure. */
    public <V> @Nullable V decode(ValueMapper<?, V> values, EntryKey key, long valueId, EncodedValue stored)
            throws Exception {
        if (byKey == null) {
            return values.decode(stored);
        }
        List<Substitute> own = of(key, valueId);
        Substitute needed = own.stream()
                .filter(each -> each.neededBy == values.codec())
                .findFirst()
                .orElse(null);
        try {
            return values.decode(needed != null ? needed.encoded : stored);
        } catch (Exception unreadable) {
            for (Substitute each : own) {
                try {
                    V value = values.decode(each.encoded);
                    each.neededBy = values.codec();
                    return value;
                } catch (Exception ofAnotherType) {
                    // The next one may be of this type.
                }
            }
            throw unreadable;
        }
    }

    /**
     * Decides whether a value that could not be decoded gets a substitute, or is replaced. A failure that says nothing
     * of its cause may be damage, so that value is replaced, unless the key had another such value lately.
     */
    public synchronized boolean standInFor(EntryKey key, Outcome.Cached stored, Exception failure) {
        if (stored.encoded().payload().isDamaged()) {
            return false;
        }
        Unreadable last = find(key);
        if (last != null && last.valueId == stored.valueId() && last.lacksTags) {
            return false;
        }
        if (failure instanceof IncompatibleValueException
                || (last != null && (last.valueId != stored.valueId() || !last.newestFirst.isEmpty()))) {
            return true;
        }
        put(new Unreadable(key.text(), stored.valueId(), List.of(), clock.nanoTime() + LEFT_ALONE, false));
        return false;
    }

    /** Returns whether a value is too young to be replaced by a node that cannot decode it. */
    public static boolean isYoung(StoredValue value, long now) {
        return now - value.storedAt() < LEFT_ALONE;
    }

    /** Returns how many substitutes have been kept so far. */
    public long count() {
        return kept;
    }

    /** Returns the newest substitute for a value, if it was kept after {@link #count} returned this number. */
    public @Nullable EncodedValue keptSince(long count, EntryKey key, long valueId) {
        List<Substitute> own = of(key, valueId);
        return own.isEmpty() || own.get(0).number <= count ? null : own.get(0).encoded;
    }

    /**
     * Keeps a substitute until its own TTL or the stored value's ends. Only in the second case may it be served stale.
     * Returns false if the stored value lacks one of its tags; the next read then replaces that value.
     */
    public synchronized boolean keep(EntryKey key, Outcome.Cached stored, EncodedValue loaded, Lifetime lifetime) {
        long now = clock.nanoTime();
        if (!stored.encoded().tags().containsAll(loaded.tags())) {
            put(new Unreadable(key.text(), stored.valueId(), List.of(), now + LEFT_ALONE, true));
            return false;
        }
        long life = lifetime.freshFor() < stored.deadlines().freshUntil() - now
                ? lifetime.freshFor()
                : Math.min(lifetime.keepFor(), stored.deadlines().servableUntil() - now);
        long number = kept + 1;
        Substitute added = new Substitute(loaded, number, now + Math.min(life, LONGEST_LIFE));
        List<Substitute> all = Stream.concat(Stream.of(added), of(key, stored.valueId()).stream())
                .limit(MAX_PER_KEY)
                .toList();
        put(new Unreadable(
                key.text(),
                stored.valueId(),
                all,
                all.stream().mapToLong(each -> each.until).reduce(now + LEFT_ALONE, Math::max),
                false));
        kept = number;
        return true;
    }

    synchronized void sweep() {
        LocalMemory.Part<Unreadable> all = byKey;
        if (all != null) {
            long now = clock.nanoTime();
            all.removeIf(each -> now >= each.until);
            if (all.size() == 0) {
                clear();
            }
        }
    }

    synchronized void clear() {
        LocalMemory.Part<Unreadable> all = byKey;
        byKey = null;
        if (all != null) {
            all.removeIf(each -> true);
        }
    }

    private List<Substitute> of(EntryKey key, long valueId) {
        Unreadable known = find(key);
        if (known == null || known.valueId != valueId) {
            return List.of();
        }
        long now = clock.nanoTime();
        return known.newestFirst.stream().filter(each -> now < each.until).toList();
    }

    private @Nullable Unreadable find(EntryKey key) {
        LocalMemory.Part<Unreadable> all = byKey;
        Unreadable known = all == null ? null : all.use(key.text());
        return known != null && clock.nanoTime() < known.until ? known : null;
    }

    private void put(Unreadable unreadable) {
        LocalMemory.Part<Unreadable> all = byKey;
        if (all == null) {
            all = memory.new Part<>(policies.settings().localSize(), Substitutes::sizeOf);
            byKey = all;
        }
        all.put(unreadable.key, unreadable);
    }

    private static long sizeOf(Unreadable unreadable) {
        long values = unreadable.newestFirst.stream()
                .mapToLong(each -> OVERHEAD + each.encoded.size())
                .sum();
        return OVERHEAD + unreadable.key.length() + values;
    }
}
