package io.seawall.cli.fleet;

import io.seawall.internal.report.Event;
import io.seawall.internal.report.Json;
import io.seawall.spi.FleetRegistry.Section;
import io.seawall.spi.FleetRegistry.Update;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What operators did, which is kept in Redis, together with what nodes have lately seen. */
public final class Timeline {
    private static final String SECTION = "timeline";
    private static final Duration LIFE = Duration.ofDays(7);
    private static final int MOST_KEPT = 1_000;

    /** Every node sees a key turn hot or Redis fail; within this span those are one event. */
    private static final Duration SAME_EVENT_WITHIN = Duration.ofSeconds(3);

    private final FleetLink link;

    public Timeline(FleetLink link) {
        this.link = link;
    }

    /** Returns the latest events, the newest first. Keys that heat and cool take half of the places at most. */
    public List<Event> read(FleetStatus status, int limit) {
        List<Event> events = new ArrayList<>(
                FleetLink.postsOn(link.read(SECTION), Event.class).values());
        Map<List<Object>, Instant> lastSeen = new HashMap<>();
        status.nodes().stream()
                .flatMap(node -> node.events().stream())
                .sorted(Comparator.comparing(Event::time))
                .forEach(event -> {
                    Instant last = lastSeen.put(
                            List.of(event.kind(), event.cache(), event.key(), event.detail()), event.time());
                    if (last == null || last.plus(SAME_EVENT_WITHIN).isBefore(event.time())) {
                        events.add(event);
                    }
                });
        events.sort(Comparator.comparing(Event::time).reversed());
        Predicate<Event> ofHeat = event -> event.kind() == Event.Kind.TURNED_HOT || event.kind() == Event.Kind.COOLED;
        return Stream.concat(
                        events.stream().filter(ofHeat).limit(limit / 2),
                        events.stream().filter(ofHeat.negate()))
                .sorted(Comparator.comparing(Event::time).reversed())
                .limit(limit)
                .toList();
    }

    void record(Event.Kind kind, String source, String cache, String key, String detail) {
        Section page = link.read(SECTION);
        Stream<Update> oldest = page.items().entrySet().stream()
                .sorted(Comparator.comparing(post -> post.getValue().since()))
                .limit(Math.max(0, page.items().size() + 1 - MOST_KEPT))
                .map(post -> new Update(post.getKey(), "", 0));
        Event event = new Event(page.time(), kind, source, cache, key, detail);
        Update update = new Update(UUID.randomUUID().toString(), Json.write(event), LIFE.toNanos());
        link.await(link.store()
                .registry()
                .write(SECTION, Stream.concat(Stream.of(update), oldest).toList(), false));
    }
}
