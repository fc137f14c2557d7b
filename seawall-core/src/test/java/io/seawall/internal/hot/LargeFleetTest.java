package io.seawall.internal.hot;

import static io.seawall.internal.hot.DetectionTest.read;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.HotKey;
import io.seawall.SeawallCache;
import io.seawall.internal.fleet.RegistryJson;
import io.seawall.internal.report.StoredReport;
import io.seawall.spi.FleetRegistry;
import io.seawall.spi.FleetRegistry.Section;
import io.seawall.testing.fixture.Backend;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.StoreMeter;
import io.seawall.testing.fixture.StoreMeter.Exchange;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What nodes ask of the store must not grow with the hot set, nor with the square of their number. */
class LargeFleetTest {
    private static final String KEY = "viral";

    @AutoClose
    private final Fleet fleet = Fleet.on(Backend.MEMORY);

    private final List<Exchange> exchanges = new ArrayList<>();
    private final StoreMeter meter = new StoreMeter(exchanges::add);

    @Test
    void aNodeReadsOnlyTheItemsThatChanged() {
        Fleet.Node editor = node();
        SeawallCache<String, String> here = editor.cache(key -> "value");
        SeawallCache<String, String> there = cache();
        editor.seawall().fleetSettings().replace(Map.of("defaults.ttl", "1m"));
        IntStream.range(0, 50).forEach(key -> here.markHot("marked" + key, ofHours(1)));

        exchanges.clear();
        read(here, KEY, 500);
        assertThat(there.isHot(KEY)).isTrue();
        assertThat(itemsRead()).as("the message is enough").isEmpty();
        fleet.pass(ofSeconds(1));
        assertThat(itemsRead()).containsOnly("hot:5:items:viral");

        exchanges.clear();
        here.unmarkHot("marked0");
        editor.seawall().fleetSettings().replace(Map.of("defaults.ttl", "2m"));
        assertThat(itemsRead()).containsOnly("plan");
        assertThat(there.settings().ttl()).hasMinutes(2);
        assertThat(there.isHot("marked0")).isFalse();
        assertThat(there.isHot("marked1")).isTrue();
    }

    @Test
    void aNodeThatIsBehindTheLogReadsEverything() {
        SeawallCache<String, String> here = cache();
        Fleet.Node deaf = node();
        SeawallCache<String, String> there = deaf.cache(key -> "value");
        here.markHot("old", ofHours(1));
        deaf.link().pubSubMessages().drop();

        here.unmarkHot("old");
        IntStream.range(0, FleetRegistry.LOGGED_WRITES).forEach(key -> here.markHot("new" + key, ofHours(1)));
        assertThat(there.isHot("old")).isTrue();
        fleet.pass(ofSeconds(1));

        assertThat(there.isHot("old")).isFalse();
        assertThat(there.isHot("new0")).isTrue();
    }

    @Test
    void oneNodeRenewsAllHotKeysAndFewReportEach() {
        List<SeawallCache<String, String>> caches = caches(100);
        List<HotKey> heard = new ArrayList<>();
        node().seawall().addHotKeyListener(heard::add);
        readEverywhere(caches, 3, 12);

        exchanges.clear();
        readEverywhere(caches, 3, 20);

        assertThat(heard).extracting(HotKey::isHot).containsExactly(true, true, true);
        assertThat(named("registry.write", FleetRegistry.WATCHED).count()).isBetween(3L, 5L);
        long counts = exchanges.stream()
                .filter(exchange -> exchange.name().equals("readCounts.add"))
                .mapToLong(exchange -> ((List<?>) exchange.sent().get(0)).size())
                .sum();
        assertThat(counts / 3 / 20).as("counts for each key and second").isBetween(5L, 15L);
        assertThat(caches.get(0).hotKeys(3))
                .allSatisfy(key -> assertThat(key.readsPerSecond()).isBetween(140.0, 260.0));
    }

    @Test
    void aKeyStaysHotWhenItsReadsFallFarButNotBelowTheThreshold() {
        List<SeawallCache<String, String>> caches = caches(4);
        List<HotKey> heard = new ArrayList<>();
        node().seawall().addHotKeyListener(heard::add);
        for (int second = 0; second < 50; second++) {
            int reads = second < 10 ? 50_000 : 13;
            caches.forEach(cache -> read(cache, KEY, reads));
            fleet.pass(ofSeconds(1));
        }
        assertThat(heard).extracting(HotKey::isHot).containsExactly(true);
    }

    @Test
    void nodesThatAgreeStoreTheirSettingsOnceForAll() {
        caches(10);
        fleet.pass(ofSeconds(200));

        assertThat(named("registry.write", "settings").count()).isBetween(3L, 4L);
        assertThat(named("registry.read", "settings"))
                .allSatisfy(read -> assertThat(read.bytesReceived()).isLessThan(100));
    }

    @Test
    void aBusyNodeReportsEveryOtherSecondAndAnIdleCacheAddsLittle() {
        Fleet.Node node = node();
        SeawallCache<String, String> busy = node.cache(key -> "value");
        IntStream.range(0, 100)
                .forEach(n -> node.seawall()
                        .cache("idle" + n, String.class, String.class)
                        .build(key -> "value"));
        for (int second = 0; second < 11; second++) {
            read(busy, KEY, second % 2 == 0 ? 10 : 20);
            fleet.pass(ofSeconds(1));
        }

        assertThat(named("registry.write", "nodes"))
                .hasSize(6)
                .allSatisfy(write -> assertThat(write.bytesSent()).isLessThan(100 * 80));
        StoredReport report = reports().get(0);
        assertThat(report.caches()).hasSize(101);
        assertThat(report.caches().get(Fleet.CACHE).perSecond().reads()).isEqualTo(15);
        assertThat(report.caches().get("idle0").total().reads()).isZero();
    }

    @Test
    void onlySomeNodesTellOfAKeyThatTurnsHot() {
        List<SeawallCache<String, String>> caches = caches(100);
        caches.get(0).markHot(KEY, ofHours(1));
        fleet.pass(ofSeconds(2));

        assertThat(reports())
                .hasSize(100)
                .filteredOn(report -> !report.events().isEmpty())
                .hasSizeBetween(1, 45);
    }

    private void readEverywhere(List<SeawallCache<String, String>> caches, int keys, int seconds) {
        for (int half = 0; half < 2 * seconds; half++) {
            for (SeawallCache<String, String> cache : caches) {
                IntStream.range(0, keys).forEach(key -> cache.get(KEY + key));
                fleet.pass(ofMillis(500).dividedBy(caches.size()));
            }
        }
    }

    private List<StoredReport> reports() {
        return node().link().registry().read("nodes").join().items().values().stream()
                .map(item -> RegistryJson.read(item, StoredReport.class).orElseThrow())
                .toList();
    }

    private List<String> itemsRead() {
        return named("registry.read", FleetRegistry.WATCHED)
                .flatMap(read -> ((Section) read.received()).items().keySet().stream())
                .toList();
    }

    private Stream<Exchange> named(String name, String section) {
        return exchanges.stream()
                .filter(exchange ->
                        exchange.name().equals(name) && exchange.sent().get(0).equals(section));
    }

    /** Returns once the nodes know how many they are. */
    private List<SeawallCache<String, String>> caches(int nodes) {
        List<SeawallCache<String, String>> caches =
                Stream.generate(this::cache).limit(nodes).toList();
        fleet.pass(ofSeconds(2));
        return caches;
    }

    private SeawallCache<String, String> cache() {
        return node().cache(key -> "value");
    }

    private Fleet.Node node() {
        return fleet.meteredNode(meter);
    }
}
