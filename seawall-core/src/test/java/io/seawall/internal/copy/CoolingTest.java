package io.seawall.internal.copy;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.SeawallCache;
import io.seawall.testing.fixture.Backend;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.FleetTestBase;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** What a key may do while it is hot ends when it cools. */
class CoolingTest extends FleetTestBase {

    CoolingTest() {
        super(Fleet.on(Backend.MEMORY)
                .set("defaults.local", "all")
                .set("defaults.ttl", "5s")
                .set("defaults.jitter", "0")
                .set("defaults.hot.strategy", "logical"));
    }

    @Test
    void aCooledKeyIsNotServedPastItsTtl() {
        SeawallCache<String, String> cache = newCache();
        cache.markHot(KEY, Duration.ofHours(1));
        fleet.passUntil(() -> cache.isHot(KEY));
        cache.put(KEY, "made while hot");
        cache.get(KEY);
        cache.unmarkHot(KEY);
        fleet.passUntil(() -> !cache.isHot(KEY));

        for (int step = 0; step < 60; step++) {
            fleet.pass(POLL);
            cache.getIfPresent(KEY);
            cache.get(KEY, key -> "reloaded");
        }

        assertThat(cache.get(KEY)).isEqualTo("reloaded");
        assertThat(cache.stats().staleServed()).isZero();
    }
}
