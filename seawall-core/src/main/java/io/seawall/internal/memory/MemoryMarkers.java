package io.seawall.internal.memory;

import io.seawall.spi.Entry;
import io.seawall.spi.Group;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The last change of each group in one namespace. A change that is too old to keep counts for all groups of its kind. */
final class MemoryMarkers {
    private static final int MAX_GROUPS = 100_000;

    /** The oldest first. */
    private final Map<Group, Marker> markers = new LinkedHashMap<>();

    private final Map<String, Marker> forgotten = new HashMap<>();

    /** When a group last changed, by the server's clock and by its count. */
    record Marker(long time, long order) {
        static final Marker NONE = new Marker(Entry.NEVER, 0);

        Marker orLater(Marker other) {
            return other.order > order ? other : this;
        }
    }

    synchronized void move(Group group, Marker marker) {
        Marker before = markers.remove(group);
        markers.put(group, before == null ? marker : marker.orLater(before));
        if (markers.size() > MAX_GROUPS) {
            Group oldest = markers.keySet().iterator().next();
            forgotten.merge(oldest.cache(), markers.remove(oldest), Marker::orLater);
        }
    }

    synchronized Marker latestOf(List<Group> groups) {
        Marker latest = Marker.NONE;
        for (Group group : groups) {
            latest = latest.orLater(markers.getOrDefault(group, forgotten.getOrDefault(group.cache(), Marker.NONE)));
        }
        return latest;
    }
}
