package io.seawall.internal.preheat;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.KeyCodec;
import io.seawall.PreheatReport;
import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.admin.PreheatDeclinedException;
import io.seawall.testing.fixture.Call;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.Gate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What a framework needs, to preheat a cache whose readers bring their own loaders. */
class FrameworkLoaderTest {
    @AutoClose
    private final Fleet fleet = Fleet.deterministic();

    @Test
    void aReaderWhoWaitedForADeclinedPreheatMakesItsOwnLoad() {
        Gate loading = fleet.gate();
        PreheatDeclinedException declined = new PreheatDeclinedException("not this key", null);
        SeawallCache<String, String> cache = fleet.node().cache(key -> {
            throw loading.pass(declined);
        });
        Call<PreheatReport<String>> preheat = fleet.call(() -> cache.preheat(List.of("a")));
        loading.awaitArrivals(1);
        Call<String> reader = fleet.call(() -> cache.get("a", key -> "own")).awaitParked();
        loading.open();

        assertThat(reader.result()).isEqualTo("own");
        assertThat(preheat.result().failures()).containsExactly(Map.entry("a", declined));
    }

    @Test
    void aKeyCodecNamesTheEntriesOfListedAndPinnedKeys() {
        Seawall node = fleet.node(Map.of("caches.items.hot.keys", "p1")).seawall();
        node.cache("items", Long.class, String.class)
                .keyCodec(new KeyCodec<>() {
                    @Override
                    public String text(Long key) {
                        return "p" + key;
                    }

                    @Override
                    public Long parse(String text) {
                        return Long.valueOf(text.substring(1));
                    }
                })
                .build(key -> "product " + key)
                .preheat(List.of(2L));
        SeawallCache<String, String> byText =
                node.cache("items", String.class, String.class).build();

        fleet.passUntil(() -> "product 1".equals(byText.getIfPresent("p1")));
        assertThat(byText.getIfPresent("p2")).isEqualTo("product 2");
    }
}
