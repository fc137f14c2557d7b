package io.seawall.internal.report;

import io.seawall.Health;
import io.seawall.admin.FleetEvent;
import io.seawall.admin.NodeStatus;
import io.seawall.admin.SettingInForce;
import io.seawall.internal.fleet.FleetSize;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** What a node reports of itself, in an item of the fleet registry that expires soon after the node stops. */
public record NodeReport(
        String name,
        Instant startedAt,
        Instant time,
        Map<String, CacheReport> caches,
        List<Health.Problem> problems,
        String settings,
        List<FleetEvent> events)
        implements NodeStatus {
    public static final String SECTION = FleetSize.SECTION;

    public NodeReport {
        caches = Map.copyOf(caches);
        problems = List.copyOf(problems);
        events = List.copyOf(events);
    }

    /** One cache on the node. */
    public record CacheReport(TrafficCounts total, TrafficCounts perSecond, long localCopies, boolean canPreheat)
            implements Cache {}

    /** The settings that some layer sets, by cache. Their hash names the item, so nodes that agree share one. */
    public record SettingsReport(Map<String, List<SettingInForce>> caches) {
        public static final String SECTION = "settings";
    }
}
