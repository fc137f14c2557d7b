package io.seawall.internal.memory;

import io.seawall.SeawallException;
import io.seawall.spi.FleetRegistry;
import io.seawall.spi.FleetRegistry.Item;
import io.seawall.spi.FleetRegistry.Section;
import io.seawall.spi.FleetRegistry.Update;
import io.seawall.spi.Lifetime;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One section of a namespace's {@link FleetRegistry}, on the heap. */
final class MemorySection {
    private Map<String, Item> items = Map.of();
    private long version;

    synchronized long version() {
        return version;
    }

    synchronized Section read(Instant now, long nodeTime) {
        return new Section(version, now, nodeTime, liveAt(now));
    }

    synchronized void write(List<Update> updates, Instant now) {
        write(updates, now, Math.max(FleetRegistry.MAX_ITEMS, items.size()));
    }

    private void write(List<Update> updates, Instant now, int limit) {
        Map<String, Item> changed = liveAt(now);
        for (Update update : updates) {
            changed.remove(update.name());
            Item old = items.get(update.name());
            if (update.life() > 0) {
                Instant since = old != null && old.until().isAfter(now) ? old.since() : now;
                Instant until = now.plusNanos(Math.min(update.life(), Lifetime.FOREVER));
                changed.put(update.name(), new Item(update.body(), since, until));
            }
        }
        if (changed.size() > limit) {
            throw new SeawallException(
                    "The fleet registry is full: it holds " + FleetRegistry.MAX_ITEMS + " items at most");
        }
        items = changed;
        version++;
    }

    synchronized boolean compareAndSet(Update update, @Nullable String expectedBody, Instant now) {
        Item live = liveAt(now).get(update.name());
        if (!Objects.equals(live == null ? null : live.body(), expectedBody)) {
            return false;
        }
        write(List.of(update), now, Integer.MAX_VALUE);
        return true;
    }

    private Map<String, Item> liveAt(Instant now) {
        Map<String, Item> live = new HashMap<>(items);
        live.values().removeIf(item -> !item.until().isAfter(now));
        return live;
    }
}
