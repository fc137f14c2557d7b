package io.seawall.internal.memory;

import io.seawall.SeawallException;
import io.seawall.spi.FleetRegistry;
import io.seawall.spi.FleetRegistry.Item;
import io.seawall.spi.FleetRegistry.Section;
import io.seawall.spi.FleetRegistry.Update;
import io.seawall.spi.Lifetime;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One section of a namespace's {@link FleetRegistry}, on the heap. */
final class MemorySection {
    private static final long PRUNE_EVERY_SECONDS = 30;

    private final Map<String, Item> items = new HashMap<>();

    /** The names in each of the latest writes, by the version before it. */
    private final Map<Long, Set<String>> log = new HashMap<>();

    private long version;
    private Instant pruneAt = Instant.MIN;

    synchronized long version() {
        return version;
    }

    synchronized int size(Instant now) {
        pruneIfDue(now);
        return items.size();
    }

    synchronized Section read(Instant now, long nodeTime) {
        return read(items.keySet(), now, nodeTime);
    }

    synchronized Section read(Set<String> names, Instant now, long nodeTime) {
        Map<String, Item> found = new HashMap<>();
        for (String name : names) {
            Item item = live(name, now);
            if (item != null) {
                found.put(name, item);
            }
        }
        return new Section(version, now, nodeTime, found);
    }

    synchronized Optional<Set<String>> changedBetween(long from, long to) {
        if (from == 0 || from >= to || to > version || version - from >= FleetRegistry.LOGGED_WRITES) {
            return Optional.empty();
        }
        Set<String> names = new HashSet<>();
        for (long step = from; step < to; step++) {
            names.addAll(Objects.requireNonNull(log.get(step)));
        }
        return Optional.of(names);
    }

    synchronized void write(List<Update> updates, Instant now) {
        Map<String, Update> lastByName = new HashMap<>();
        updates.forEach(update -> lastByName.put(update.name(), update));
        int added = lastByName.values().stream()
                .mapToInt(update -> (update.life() > 0 ? 1 : 0) - (live(update.name(), now) != null ? 1 : 0))
                .sum();
        if (added > 0 && items.size() + added > FleetRegistry.MAX_ITEMS) {
            prune(now);
            if (items.size() + added > FleetRegistry.MAX_ITEMS) {
                throw new SeawallException(
                        "The fleet registry is full: it holds " + FleetRegistry.MAX_ITEMS + " items at most");
            }
        }
        apply(lastByName, now);
    }

    synchronized boolean compareAndSet(Update update, @Nullable String expectedBody, Instant now) {
        Item live = live(update.name(), now);
        if (!Objects.equals(live == null ? null : live.body(), expectedBody)) {
            return false;
        }
        apply(Map.of(update.name(), update), now);
        return true;
    }

    private void apply(Map<String, Update> updates, Instant now) {
        pruneIfDue(now);
        updates.forEach((name, update) -> {
            Item old = live(name, now);
            if (update.life() > 0) {
                Instant until = now.plusNanos(Math.min(update.life(), Lifetime.FOREVER));
                items.put(name, new Item(update.body(), old == null ? now : old.since(), until));
            } else {
                items.remove(name);
            }
        });
        log.put(version++, Set.copyOf(updates.keySet()));
        log.remove(version - FleetRegistry.LOGGED_WRITES);
    }

    private void pruneIfDue(Instant now) {
        if (now.isAfter(pruneAt)) {
            prune(now);
        }
    }

    private void prune(Instant now) {
        items.values().removeIf(item -> !item.until().isAfter(now));
        pruneAt = now.plusSeconds(PRUNE_EVERY_SECONDS);
    }

    private @Nullable Item live(String name, Instant now) {
        Item item = items.get(name);
        return item != null && item.until().isAfter(now) ? item : null;
    }
}
