package io.seawall.internal.memory;

import io.seawall.SeawallException;
import io.seawall.internal.memory.MemoryMarkers.Marker;
import io.seawall.spi.KeyFilters.Verdict;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One cache's filter of existing keys on the heap: the sorted hashes of its last build, and the keys changed since. */
final class MemoryFilter {
    /** Beyond this many changed keys, a filter is given up until the next build. */
    private static final int MAX_CHANGED = 500_000;

    private @Nullable Build building;
    private @Nullable Build built;
    private long[] sorted = {};
    private long expiresAt;

    private record Build(long token, Marker begun, Set<Long> changed) {}

    synchronized void begin(long token, Marker now) {
        building = new Build(token, now, new HashSet<>());
    }

    synchronized void finish(long token, long[] hashes, long until) {
        if (building == null || building.token != token) {
            throw new SeawallException("Another build has begun, or too many keys changed during this one");
        }
        built = building;
        building = null;
        sorted = hashes;
        expiresAt = until;
    }

    synchronized void add(long hash) {
        building = adding(building, hash);
        built = adding(built, hash);
    }

    /** Returns a verdict on the server's clock. */
    synchronized Verdict check(long hash, Marker cleared, long now) {
        if (built == null || now >= expiresAt || cleared.order() > built.begun.order()) {
            return Verdict.UNKNOWN;
        }
        return new Verdict(built.begun.time(), !built.changed.contains(hash) && Arrays.binarySearch(sorted, hash) < 0);
    }

    private static @Nullable Build adding(@Nullable Build build, long hash) {
        return build != null && build.changed.add(hash) && build.changed.size() > MAX_CHANGED ? null : build;
    }
}
