package io.seawall.cli.console;

import io.seawall.Campaign;
import io.seawall.HotKey;
import io.seawall.cli.fleet.FleetLink;
import io.seawall.cli.fleet.FleetStatus;
import io.seawall.cli.fleet.KeyViews;
import io.seawall.cli.fleet.Operator;
import io.seawall.cli.fleet.Timeline;
import io.seawall.internal.report.Event;
import io.seawall.internal.support.DaemonThreads;
import io.seawall.spi.EntryKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Looks at the fleet once a second, however many pages are open, and keeps the last minutes for their charts. */
final class Sampler implements AutoCloseable {
    private static final int CHART_SECONDS = 300;
    private static final int TREND_SECONDS = 60;
    private static final int KEYS_SHOWN = 30;
    private static final int EVENTS_SHOWN = 100;

    private final FleetLink link;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(new DaemonThreads("seawall-console-sampler"));
    private final boolean readOnly;

    private volatile FleetStatus status = new FleetStatus(Instant.EPOCH, List.of(), Map.of());
    private volatile State state;

    // The timer's own.
    private List<State.Point> chart = List.of();
    private Map<EntryKey, List<Double>> trends = Map.of();
    private List<Event> ownEvents = List.of();
    private State.Fleet fleet = State.Fleet.EMPTY;

    Sampler(FleetLink link, boolean readOnly) {
        this.link = link;
        this.readOnly = readOnly;
        this.state = new State(link.namespace(), readOnly, null, chart, fleet, List.of());
    }

    void start() {
        sample();
        timer.scheduleAtFixedRate(this::sample, 1, 1, TimeUnit.SECONDS);
    }

    State state() {
        return state;
    }

    FleetStatus status() {
        return status;
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    private void sample() {
        String outage = null;
        try {
            FleetStatus latest = FleetStatus.read(link);
            fleet = look(latest);
            status = latest;
        } catch (RuntimeException failure) {
            outage = String.valueOf(failure.getMessage());
        }
        noteOutage(outage);
        chart = append(
                chart,
                new State.Point(Instant.now().getEpochSecond(), outage == null ? status.perSecond() : null),
                CHART_SECONDS);
        state = new State(link.namespace(), readOnly, outage, chart, fleet, ownEvents);
    }

    private State.Fleet look(FleetStatus latest) {
        Map<EntryKey, List<Double>> nextTrends = new HashMap<>();
        List<State.Key> keys = new ArrayList<>();
        for (HotKey key : new KeyViews(link).top(latest, null, KEYS_SHOWN)) {
            EntryKey name = new EntryKey(key.cache(), key.key());
            List<Double> trend = append(trends.getOrDefault(name, List.of()), key.readsPerSecond(), TREND_SECONDS);
            nextTrends.put(name, trend);
            keys.add(new State.Key(key, trend));
        }
        trends = nextTrends;
        Operator plan = new Operator(link, "");
        return new State.Fleet(
                latest.time(),
                List.copyOf(latest.caches()),
                keys,
                latest.nodes().stream()
                        .map(node ->
                                new State.Node(node.name(), node.startedAt(), latest.perSecond(node), node.problems()))
                        .toList(),
                latest.differences(),
                plan.settings(),
                plan.campaigns().stream().map(Sampler::summary).toList(),
                new Timeline(link).read(latest, EVENTS_SHOWN));
    }

    /** Nodes can tell of an outage only after it, and not at all if Redis comes back without their reports. */
    private void noteOutage(@Nullable String outage) {
        if ((outage == null) != (state.outage() == null)) {
            Event.Kind kind = outage == null ? Event.Kind.RECOVERED : Event.Kind.DEGRADED;
            ownEvents = append(
                    ownEvents, new Event(Instant.now(), kind, "console", "", "", "STORE_UNREACHABLE"), EVENTS_SHOWN);
        }
    }

    private static State.Sale summary(Campaign campaign) {
        int keys = campaign.keys().values().stream().mapToInt(List::size).sum();
        return new State.Sale(campaign.name(), campaign.start(), campaign.end(), keys, campaign.settings());
    }

    private static <T> List<T> append(List<T> list, T last, int limit) {
        List<T> longer = new ArrayList<>(list.subList(Math.max(0, list.size() + 1 - limit), list.size()));
        longer.add(last);
        return longer;
    }
}
