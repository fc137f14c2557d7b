package io.seawall.testing.history;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A database of rows that start at version zero, and that remembers when each version came. Thread-safe. */
final class VersionedDatabase {
    private final History history;
    private final Map<Integer, List<Long>> commitTimes = new HashMap<>();

    private final Workload.@Nullable Table table;

    VersionedDatabase(History history, Workload.@Nullable Table table) {
        this.table = table;
        this.history = history;
    }

    /** Some versions are deletions, so that "there is none" is cached too. */
    static boolean isDeletion(int version) {
        return version % 8 == 7;
    }

    static @Nullable Row rowOf(int key, int version, long source) {
        return isDeletion(version) ? null : new Row(key, version, source);
    }

    synchronized int commit(int key) {
        List<Long> times = commitTimes.computeIfAbsent(key, unused -> new ArrayList<>());
        if (table != null) {
            table.write(key, times.size() + 1);
        }
        long now = history.now();
        times.add(now);
        history.add(new Event.Commit(now, key, times.size()));
        return times.size();
    }

    int present(int key, long now) {
        return table != null ? table.read(key) : versionAt(key, now);
    }

    synchronized int versionAt(int key, long time) {
        int found = Collections.binarySearch(commitTimes.getOrDefault(key, List.of()), time);
        return found >= 0 ? found + 1 : -found - 1;
    }
}
