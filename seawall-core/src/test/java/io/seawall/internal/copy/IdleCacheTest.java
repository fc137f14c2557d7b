package io.seawall.internal.copy;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.testing.fixture.SteppedTestBase;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openjdk.jol.info.GraphStats;

/** An idle cache gives up the exact times of its changes, and no promise with them. */
class IdleCacheTest extends SteppedTestBase {
    private final ChangeTimes times = new ChangeTimes();

    @Test
    void anIdleCacheTakesUnder20Kilobytes() {
        Seawall node = node("local=all");
        List<Object> held = new ArrayList<>(List.of(node, usedOnce(node, "first")));
        long before = bytesReachableFrom(held);

        IntStream.range(0, 100).forEach(number -> held.add(usedOnce(node, "cache" + number)));

        // The lower bound shows that the walk finds the caches.
        assertThat((bytesReachableFrom(held) - before) / 100).isBetween(1_000L, 20_000L);
    }

    @Test
    void aChangeMovesOnlyItsOwnSlot() {
        times.record(KEY, 5);

        assertThat(IntStream.range(0, 8_192).filter(slot -> times.last(slot) != 0))
                .containsExactly(ChangeTimes.slotOf(KEY));
    }

    @Test
    void compactingNeverBringsBackAnEarlierTime() {
        times.record(KEY, 5);
        times.record("other", 7);

        times.compactIfQuietSince(7);
        assertThat(times.last(ChangeTimes.slotOf(KEY))).isEqualTo(5);

        times.compactIfQuietSince(8);
        assertThat(IntStream.range(0, 8_192).mapToLong(times::last)).containsOnly(7L);

        times.record(KEY, 7);
        assertThat(times.last(ChangeTimes.slotOf(KEY))).isEqualTo(8);
    }

    @Test
    void aCopyInUseOutlastsAQuietSpell() {
        SeawallCache<String, String> cache = cache("local=all", "ttl=1h");
        cache.invalidate("other");
        cache.get(KEY);
        long before = cache.stats().localHits();

        for (int step = 0; step < 200; step++) {
            passMillis(450);
            cache.get(KEY);
        }

        assertThat(cache.stats().localHits() - before).isEqualTo(200);
    }

    private SeawallCache<String, String> usedOnce(Seawall node, String name) {
        SeawallCache<String, String> cache =
                node.cache(name, String.class, String.class).build(this::load);
        cache.invalidate(KEY);
        cache.get(KEY);
        return cache;
    }

    private static long bytesReachableFrom(Object root) {
        // So that it can look into lambdas and records, and starts no other process.
        System.setProperty("jol.magicFieldOffset", "true");
        System.setProperty("jol.skipDynamicAttach", "true");
        System.setProperty("jol.skipHotspotSAAttach", "true");
        return GraphStats.parseInstance(root).totalSize();
    }
}
