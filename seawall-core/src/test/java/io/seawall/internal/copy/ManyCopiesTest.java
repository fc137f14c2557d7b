package io.seawall.internal.copy;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.SeawallCache;
import io.seawall.testing.fixture.Backend;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.Fleet.Node;
import io.seawall.testing.fixture.FleetTestBase;
import io.seawall.testing.fixture.Link.Op;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Copies that fall due together are confirmed together, and each by its own entry. */
class ManyCopiesTest extends FleetTestBase {
    private static final Duration STEP = Duration.ofMillis(100);
    private static final List<String> KEYS =
            IntStream.range(0, 200).mapToObj(Integer::toString).toList();

    ManyCopiesTest() {
        super(Fleet.on(Backend.MEMORY).set("defaults.local", "all").set("defaults.jitter", "0"));
    }

    @Test
    void onlyTheChangedOnesAreDroppedWhenMessagesAreLost() {
        Node deaf = fleet.node();
        SeawallCache<String, String> cache = deaf.cache(row);
        SeawallCache<String, String> writer = newCache();
        KEYS.forEach(key -> writer.put(key, "old"));
        KEYS.forEach(cache::get);
        deaf.link().pubSubMessages().drop();
        List<String> changed = KEYS.stream().filter(key -> key.endsWith("7")).toList();
        changed.forEach(key -> writer.put(key, "new"));
        long fromStore = cache.stats().storeHits();

        for (int step = 0; step < 15; step++) {
            fleet.pass(STEP);
            KEYS.forEach(cache::get);
        }

        assertThat(KEYS.stream().filter(key -> "new".equals(cache.get(key)))).isEqualTo(changed);
        assertThat(cache.stats().storeHits() - fromStore).isEqualTo(changed.size());
        assertThat(deaf.link().sent(Op.PEEK)).isLessThan(KEYS.size() / 4);
    }
}
