package io.seawall.internal.report;

import io.seawall.Health;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What a node says of itself, in a post that expires soon after the node does.
 *
 * @param name its host and process, and a suffix that makes it unique
 * @param time when it was made, by the store's clock
 * @param settings the name of the post that holds its {@link NodeSettingsReport}
 * @param events its latest ones
 */
public record NodeReport(
        String name,
        Instant startedAt,
        Instant time,
        Map<String, Cache> caches,
        List<Health.Problem> problems,
        String settings,
        List<Event> events) {

    public static final String SECTION = "nodes";

    public NodeReport {
        caches = Map.copyOf(caches);
        problems = List.copyOf(problems);
        events = List.copyOf(events);
    }

    /**
     * One cache on the node.
     *
     * @param canPreheat whether it has a loader of its own
     */
    public record Cache(Traffic total, Traffic perSecond, long localCopies, boolean canPreheat) {}
}
