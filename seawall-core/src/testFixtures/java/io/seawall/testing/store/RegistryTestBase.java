package io.seawall.testing.store;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.spi.FleetRegistry;
import io.seawall.spi.FleetRegistry.Item;
import io.seawall.spi.FleetRegistry.Section;
import io.seawall.spi.FleetRegistry.Update;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Helpers for the commands on one section of the fleet registry. */
public abstract class RegistryTestBase extends StoreTestBase {
    protected static final String SECTION = "news";
    protected static final long HOUR = Duration.ofHours(1).toNanos();

    protected FleetRegistry registry() {
        return store.registry();
    }

    protected void post(Update... updates) {
        registry().write(SECTION, List.of(updates), false).join();
    }

    /** Writes to the section that has a log, and returns its version. */
    protected long postWatched(Update... updates) {
        registry().write(FleetRegistry.WATCHED, List.of(updates), false).join();
        return registry().version(FleetRegistry.WATCHED).join();
    }

    protected Optional<Set<String>> changedBetween(long from, long to) {
        return registry().changedBetween(from, to).join();
    }

    protected boolean compareAndSet(String name, String body, String expected) {
        return registry().compareAndSet(SECTION, update(name, body), expected).join();
    }

    protected long version() {
        return registry().version(SECTION).join();
    }

    protected Section section() {
        return registry().read(SECTION).join();
    }

    protected Map<String, Item> items() {
        return section().items();
    }

    protected Map<String, String> bodies() {
        return items().entrySet().stream()
                .collect(toMap(Map.Entry::getKey, item -> item.getValue().body()));
    }

    /** Races to make an item that readers do not see yet. */
    protected void assertOneRacerWins(String name) {
        List<CompletableFuture<Boolean>> racers = IntStream.range(0, 20)
                .mapToObj(n -> registry().compareAndSet(SECTION, update(name, "racer " + n), null))
                .toList();
        List<Boolean> won = racers.stream().map(CompletableFuture::join).toList();

        assertThat(won).containsOnlyOnce(true);
        assertThat(bodies()).containsEntry(name, "racer " + won.indexOf(true));
    }

    protected static Update update(String name, String body) {
        return new Update(name, body, HOUR);
    }

    protected static Update removal(String name) {
        return new Update(name, "", 0);
    }
}
