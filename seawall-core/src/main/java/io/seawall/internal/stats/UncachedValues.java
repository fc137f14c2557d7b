package io.seawall.internal.stats;

import io.seawall.Health;
import io.seawall.admin.SafeText;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongSupplier;

/** Remembers which of a node's caches have lately had a value that could not be stored, and why, for its health. */
public final class UncachedValues {
    private static final long MEMORY = Duration.ofMinutes(5).toNanos();
    private static final int MAX_CACHES = 10;
    private static final int LONGEST_REASON = 1_000;

    private final LongSupplier clock;

    /** The oldest first. */
    private final Map<String, Refusal> byCache = new LinkedHashMap<>();

    private record Refusal(String reason, long time) {}

    public UncachedValues(LongSupplier clock) {
        this.clock = clock;
    }

    synchronized void note(String cache, String reason) {
        byCache.remove(cache);
        byCache.put(cache, new Refusal(reason, clock.getAsLong()));
        if (byCache.size() > MAX_CACHES) {
            byCache.remove(byCache.keySet().iterator().next());
        }
    }

    /** Returns one problem for each of the latest caches, by name. */
    public synchronized List<Health.Problem> problems() {
        long now = clock.getAsLong();
        byCache.values().removeIf(refusal -> now - refusal.time >= MEMORY);
        return new TreeMap<>(byCache)
                .entrySet().stream()
                        .map(each -> new Health.Problem(
                                Health.Kind.VALUES_NOT_CACHED, describe(each.getKey(), each.getValue().reason)))
                        .toList();
    }

    static String describe(String cache, String reason) {
        // A codec's advice comes last, so a long reason loses its middle.
        String brief = reason.length() <= LONGEST_REASON
                ? reason
                : reason.substring(0, LONGEST_REASON / 2) + "…"
                        + reason.substring(reason.length() - LONGEST_REASON / 2);
        return "A value is not cached in " + SafeText.quote(cache) + ". " + SafeText.printable(brief);
    }
}
