package io.seawall.internal.preheat;

import static io.seawall.testing.fixture.CountingLoader.keys;
import static io.seawall.testing.fixture.Patience.await;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.PreheatReport;
import io.seawall.SeawallCache;
import io.seawall.testing.fixture.Backend;
import io.seawall.testing.fixture.BackendSource;
import io.seawall.testing.fixture.Backends;
import io.seawall.testing.fixture.Call;
import io.seawall.testing.fixture.CountingLoader;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.Gate;
import io.seawall.testing.fixture.Link.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class PreheatTest {

    @AutoClose
    private final Fleet fleet = Fleet.deterministic();

    private final CountingLoader loader = new CountingLoader();

    @ParameterizedTest
    @MethodSource("backendsAndWaysToLoad")
    @Tag(Backends.TAG)
    void fourNodesPreheatingOneListLoadEachKeyOnce(Backend backend, String strategy, boolean bulk) {
        try (Fleet live = Fleet.live(backend).set("defaults.strategy", strategy)) {
            Gate start = live.gate();
            List<Call<PreheatReport<String>>> calls = Stream.generate(live::node)
                    .limit(4)
                    .map(node -> bulk ? node.bulkCache(loader) : node.cache(loader))
                    .map(cache -> live.call(() -> cache.preheat(start.pass(keys(250)))))
                    .toList();
            start.awaitArrivals(4);
            start.open();

            calls.forEach(call -> assertThat(call.result()).isEqualTo(new PreheatReport<>(250, 250, Map.of())));
            assertThat(loader.loads()).hasSize(250);
            assertThat(loader.loads().values()).containsOnly(1);
        }
    }

    @Test
    void reportsProgressAfterEachBatchOfOneBulkLoad() {
        List<Integer> batches = new ArrayList<>();
        List<PreheatReport<String>> reports = new ArrayList<>();
        List<String> twice =
                Stream.concat(keys(450).stream(), keys(450).stream()).toList();
        fleet.node()
                .seawall()
                .cache("items", String.class, String.class)
                .bulkLoader(keys -> {
                    batches.add(keys.size());
                    return loader.loadAll(keys);
                })
                .build()
                .preheat(twice, reports::add);

        assertThat(batches).containsExactly(200, 200, 50);
        assertThat(reports).extracting(PreheatReport::done).containsExactly(200, 400, 450);
        assertThat(reports).extracting(PreheatReport::total).containsOnly(450);
    }

    @Test
    void namesTheKeysThatFailedAndStoresTheRest() {
        SeawallCache<String, String> cache =
                fleet.node(Map.of("defaults.max-value-size", "50B")).cache(loader);
        String large = "x".repeat(60);
        Map<String, Throwable> failures =
                cache.preheat(List.of("a", "bad", large, "b")).failures();

        assertThat(failures).containsOnlyKeys("bad", large);
        assertThat(failures.get("bad")).hasMessage("No bad");
        assertThat(failures.get(large)).hasMessageContaining("max-value-size");
        assertThat(fleet.node().cache(loader).getIfPresent("b")).isEqualTo("b1");
    }

    @Test
    void loadsOnlyWhatIsMissingOrDue() {
        SeawallCache<String, String> cache = fleet.node().cache(loader);
        cache.put("due", "old");
        fleet.pass(ofSeconds(80));
        cache.put("fresh", "new");

        assertThat(cache.preheat(List.of("due", "fresh", "missing")).failures()).isEmpty();
        assertThat(loader.loads()).containsOnlyKeys("due", "missing");
    }

    @ParameterizedTest
    @CsvSource({"items, 20", "others, 100"})
    void takesTheTtlThatALoadOrAPutWould(String name, int seconds) {
        SeawallCache<String, String> cache = fleet.node(Map.of("caches.items.ttl", "20s"))
                .seawall()
                .cache(name, String.class, String.class)
                .build(loader);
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
        SeawallCache<String, String> cache =
                fleet.node(Map.of("defaults.jitter", "10%")).bulkCache(loader);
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
        Fleet.Node node = fleet.node(Map.of("defaults.local", "all"));
        SeawallCache<String, String> cache = node.cache(loader);
        cache.preheat(List.of("a"));
        int reads = node.link().sent(Op.READ);

        assertThat(cache.get("a")).isEqualTo("a1");
        assertThat(node.link().sent(Op.READ)).isEqualTo(reads);
    }

    @Test
    void waitsForALoadPermit() {
        Gate gate = fleet.gate();
        SeawallCache<String, String> cache =
                fleet.node(Map.of("defaults.max-loads", 1)).cache(key -> gate.pass(loader.load(key)));
        Call<String> reader = fleet.call(() -> cache.get("read"));
        gate.awaitArrivals(1);
        Call<PreheatReport<String>> preheat =
                fleet.call(() -> cache.preheat(List.of("a", "b"))).awaitParked();

        assertThat(loader.loads()).containsOnlyKeys("read");
        gate.open();
        assertThat(reader.result()).isEqualTo("read1");
        assertThat(preheat.result().failures()).isEmpty();
        assertThat(loader.loads()).containsOnlyKeys("read", "a", "b");
    }

    @ParameterizedTest
    @Backends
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
        SeawallCache<String, String> other = fleet.node().cache(loader);
        other.put("a", "old");
        fleet.pass(ofSeconds(80));
        SeawallCache<String, String> cache = fleet.node().cache(key -> {
            other.invalidate(key);
            return "overtaken";
        });

        assertThat(cache.preheat(List.of("a")).failures()).containsOnlyKeys("a");
        assertThat(cache.getIfPresent("a")).isNull();
    }

    @Test
    void sparesTheDatabaseWhileTheStoreIsDown() {
        Fleet.Node node = fleet.node();
        node.link().commands().fail();

        assertThat(node.cache(loader).preheat(keys(300)).failures()).containsOnlyKeys(keys(300));
        assertThat(loader.loads()).isEmpty();
    }

    @Test
    void endsWhenItsNodeCloses() {
        Fleet.Node node = fleet.node();
        assertThatThrownBy(() -> node.cache(loader)
                        .preheat(keys(500), report -> node.seawall().close()))
                .hasMessageContaining("closed");
        assertThat(loader.loads()).hasSize(200);
    }

    static Stream<Arguments> backendsAndWaysToLoad() {
        return BackendSource.all().stream()
                .flatMap(backend -> Stream.of("auto", "plain")
                        .flatMap(
                                strategy -> Stream.of(false, true).map(bulk -> Arguments.of(backend, strategy, bulk))));
    }
}
