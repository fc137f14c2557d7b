package io.seawall.testing.plans;

import static io.seawall.testing.fixture.Patience.await;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.PreheatReport;
import io.seawall.SeawallCache;
import io.seawall.spi.EntryKey;
import io.seawall.testing.fixture.Backend;
import io.seawall.testing.fixture.Call;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.Gate;
import io.seawall.testing.fixture.Link.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class PreheatTest extends Scene {

    @ParameterizedTest
    @CsvSource({
        "MEMORY, auto, false",
        "MEMORY, auto, true",
        "MEMORY, plain, false",
        "MEMORY, plain, true",
        "REDIS, auto, false",
        "REDIS, plain, true",
        "CLUSTER, plain, false",
        "CLUSTER, auto, true"
    })
    void fourNodesPreheatingOneListLoadEachKeyOnce(Backend backend, String strategy, boolean bulk) {
        try (Fleet live = Fleet.live(backend).set("defaults.strategy", strategy)) {
            Gate start = live.gate();
            List<Call<PreheatReport<String>>> calls = Stream.generate(live::node)
                    .limit(4)
                    .map(node -> bulk ? bulkCacheOn(node) : cacheOn(node))
                    .map(cache -> live.call(() -> cache.preheat(start.pass(keys(250)))))
                    .toList();
            start.awaitArrivals(4);
            start.open();

            calls.forEach(call -> assertThat(call.result()).isEqualTo(new PreheatReport<>(250, 250, Map.of())));
            assertThat(loads).hasSize(250);
            assertThat(loads.values()).containsOnly(1);
        }
    }

    @Test
    void reportsProgressAfterEachBatchOfOneBulkLoad() {
        List<Integer> batches = new ArrayList<>();
        List<PreheatReport<String>> reports = new ArrayList<>();
        List<String> twice =
                Stream.concat(keys(450).stream(), keys(450).stream()).toList();
        node().seawall()
                .cache("items", String.class, String.class)
                .bulkLoader(keys -> {
                    batches.add(keys.size());
                    return loadAll(keys);
                })
                .build()
                .preheat(twice, reports::add);

        assertThat(batches).containsExactly(200, 200, 50);
        assertThat(reports).extracting(PreheatReport::done).containsExactly(200, 400, 450);
        assertThat(reports).extracting(PreheatReport::total).containsOnly(450);
    }

    @Test
    void namesTheKeysThatFailedAndStoresTheRest() {
        SeawallCache<String, String> cache = cacheOn(node(Map.of("defaults.max-value-size", "50B")));
        String large = "x".repeat(60);
        Map<String, Throwable> failures =
                cache.preheat(List.of("a", "bad", large, "b")).failures();

        assertThat(failures).containsOnlyKeys("bad", large);
        assertThat(failures.get("bad")).hasMessage("No bad");
        assertThat(failures.get(large)).hasMessageContaining("max-value-size");
        assertThat(cacheOn(node()).getIfPresent("b")).isEqualTo("b1");
    }

    @Test
    void loadsOnlyWhatIsMissingOrDue() {
        SeawallCache<String, String> cache = cacheOn(node());
        cache.put("due", "old");
        fleet.pass(ofSeconds(80));
        cache.put("fresh", "new");

        assertThat(cache.preheat(List.of("due", "fresh", "missing")).failures()).isEmpty();
        assertThat(loads).containsOnlyKeys("due", "missing");
    }

    @ParameterizedTest
    @CsvSource({"items, 20", "others, 100"})
    void takesTheTtlThatALoadOrAPutWould(String name, int seconds) {
        SeawallCache<String, String> cache = node(Map.of("caches.items.ttl", "20s"))
                .seawall()
                .cache(name, String.class, String.class)
                .build(this::load);
        cache.preheat(List.of("preheated"));
        cache.get("loaded");
        cache.put("put", "value");

        assertThat(cache.settings().ttl()).hasSeconds(seconds);
        fleet.pass(ofSeconds(seconds).minusMillis(1));
        assertThat(List.of("preheated", "loaded", "put")).allMatch(key -> cache.getIfPresent(key) != null);
        fleet.pass(ofMillis(2));
        assertThat(List.of("preheated", "loaded", "put")).allMatch(key -> cache.getIfPresent(key) == null);
    }

    @Test
    void spreadsTheExpiriesOfTenThousandKeys() {
        SeawallCache<String, String> cache = bulkCacheOn(node(Map.of("defaults.jitter", "10%")));
        List<String> keys = keys(10_000);
        assertThat(cache.preheat(keys).failures()).isEmpty();

        fleet.pass(ofSeconds(100));
        for (int left = 8_000; left >= 0; left -= 2_000) {
            fleet.pass(ofSeconds(2));
            assertThat(keys.stream()
                            .filter(key -> cache.getIfPresent(key) != null)
                            .count())
                    .isBetween(left - 400L, left + 400L);
        }
    }

    @Test
    void fillsLocalCopies() {
        Fleet.Node node = node(Map.of("defaults.local", "all"));
        SeawallCache<String, String> cache = cacheOn(node);
        cache.preheat(List.of("a"));
        int reads = node.link().sent(Op.READ);

        assertThat(cache.get("a")).isEqualTo("a1");
        assertThat(node.link().sent(Op.READ)).isEqualTo(reads);
    }

    @Test
    void fillsTheReplicasOfAHotKey() {
        try (Fleet live =
                Fleet.live(Backend.CLUSTER).set("defaults.hot.replicas", "2").set("defaults.max-lag", "1m")) {
            Fleet.Node node = live.node();
            SeawallCache<String, String> cache = cacheOn(node);
            cache.markHot("a", ofMinutes(1));
            cache.preheat(List.of("a"));

            assertThat(List.of(0, 1))
                    .allMatch(index -> node.link()
                                    .replicas()
                                    .read(new EntryKey("items", "a"), index)
                                    .join()
                            != null);
        }
    }

    @Test
    void waitsForALoadPermit() {
        Gate gate = fleet.gate();
        SeawallCache<String, String> cache =
                node(Map.of("defaults.max-loads", 1)).cache(key -> gate.pass(load(key)));
        Call<String> reader = fleet.call(() -> cache.get("read"));
        gate.awaitArrivals(1);
        Call<PreheatReport<String>> preheat =
                fleet.call(() -> cache.preheat(List.of("a", "b"))).awaitParked();

        assertThat(loads).containsOnlyKeys("read");
        gate.open();
        assertThat(reader.result()).isEqualTo("read1");
        assertThat(preheat.result().failures()).isEmpty();
        assertThat(loads).containsOnlyKeys("read", "a", "b");
    }

    @ParameterizedTest
    @EnumSource
    void aLoadOvertakenByAnInvalidationReachesNoTier(Backend backend) {
        try (Fleet live = Fleet.live(backend).set("defaults.local", "all")) {
            Gate gate = live.gate();
            SeawallCache<String, String> slow = live.node().cache(key -> gate.pass("v1"));
            SeawallCache<String, String> other = live.node().cache(key -> "v2");
            Call<PreheatReport<String>> preheat = live.call(() -> slow.preheat(List.of("a")));
            gate.awaitArrivals(1);
            other.invalidate("a");
            Call<String> reader = live.call(() -> other.get("a")).awaitParked();
            gate.open();

            assertThat(reader.result()).isEqualTo("v2");
            preheat.result();
            assertThat(await().until(() -> slow.getIfPresent("a"), Objects::nonNull))
                    .isEqualTo("v2");
        }
    }

    @Test
    void namesAKeyThatWasInvalidatedDuringItsReload() {
        SeawallCache<String, String> other = cacheOn(node());
        other.put("a", "old");
        fleet.pass(ofSeconds(80));
        SeawallCache<String, String> cache = node().cache(key -> {
            other.invalidate(key);
            return "overtaken";
        });

        assertThat(cache.preheat(List.of("a")).failures()).containsOnlyKeys("a");
        assertThat(cache.getIfPresent("a")).isNull();
    }

    @Test
    void sparesTheOriginWhileTheStoreIsDown() {
        Fleet.Node node = node();
        node.link().commands().fail();

        assertThat(cacheOn(node).preheat(keys(300)).failures()).containsOnlyKeys(keys(300));
        assertThat(loads).isEmpty();
    }

    @Test
    void endsWhenItsNodeCloses() {
        Fleet.Node node = node();
        assertThatThrownBy(() -> cacheOn(node)
                        .preheat(keys(500), report -> node.seawall().close()))
                .hasMessageContaining("closed");
        assertThat(loads).hasSize(200);
    }
}
