package io.seawall.internal.fleet;

import static io.seawall.testing.fixture.CountingLoader.keys;
import static io.seawall.testing.fixture.Patience.await;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.Campaign;
import io.seawall.FleetSettings;
import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.SettingsException;
import io.seawall.Strategy;
import io.seawall.spi.FleetRegistry.Update;
import io.seawall.spi.Lifetime;
import io.seawall.testing.fixture.Backend;
import io.seawall.testing.fixture.Backends;
import io.seawall.testing.fixture.Call;
import io.seawall.testing.fixture.CountingLoader;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.Gate;
import io.seawall.testing.fixture.Warnings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FleetSettingsTest {
    private static final Map<String, String> LOGICAL = Map.of("caches.items.strategy", "logical");

    @AutoClose
    private final Fleet fleet = Fleet.deterministic();

    @AutoClose
    private final Warnings warnings = new Warnings();

    private final CountingLoader loader = new CountingLoader();

    @Test
    void reachEveryNodeAtOnceAndALateOneAtItsStart() {
        Fleet.Node editor = fleet.node();
        SeawallCache<String, String> other = fleet.node().cache(loader);
        editor.seawall().fleetSettings().replace(Map.of("Caches.items.Strategy", Strategy.LOGICAL));

        assertThat(List.of(editor.cache(loader), other, fleet.node().cache(loader)))
                .allMatch(cache -> cache.settings().strategy() == Strategy.LOGICAL);
        assertThat(fleet.node().seawall().fleetSettings().get()).isEqualTo(LOGICAL);

        editor.seawall().fleetSettings().replace(Map.of());
        assertThat(other.settings().strategy()).isEqualTo(Strategy.AUTO);
        assertThat(warnings.containing("gone from the store")).isEmpty();
    }

    @Test
    void reachANodeThatHearsNoMessagesWithinASecond() {
        Fleet.Node deaf = fleet.node();
        SeawallCache<String, String> cache = deaf.cache(loader);
        deaf.link().pubSubMessages().drop();
        fleet.node().seawall().fleetSettings().replace(LOGICAL);
        assertThat(cache.settings().strategy()).isEqualTo(Strategy.AUTO);

        fleet.pass(ofSeconds(1));
        assertThat(cache.settings().strategy()).isEqualTo(Strategy.LOGICAL);
    }

    @Test
    void anEditorDoesNotWaitForThePauseAfterABigRegistry() {
        Fleet.Node editor = fleet.node();
        SeawallCache<String, String> cache = editor.cache(loader);
        for (int key = 0; key <= 100; key++) {
            cache.markHot("key" + key, ofSeconds(60));
        }

        // The clock stands still, so the pause between two reads of the registry would never end.
        CompletableFuture<Void> edit = CompletableFuture.runAsync(
                () -> editor.seawall().fleetSettings().replace(LOGICAL));

        await().until(edit::isDone);
        assertThat(cache.settings().strategy()).isEqualTo(Strategy.LOGICAL);
    }

    @Test
    void theirDefaultsWinOverWhatTheApplicationSaysOfOneCache() {
        Fleet.Node node = fleet.node(Map.of("caches.items.ttl", "1m"));
        SeawallCache<String, String> cache = node.cache(loader);
        node.seawall().fleetSettings().replace(Map.of("defaults.ttl", "3m"));
        node.seawall().reconfigure(Map.of("caches.items.ttl", "2m"));
        assertThat(cache.settings().ttl()).hasMinutes(3);

        node.seawall().fleetSettings().replace(Map.of("defaults.ttl", "3m", "caches.items.ttl", "4m"));
        assertThat(cache.settings().ttl()).hasMinutes(4);

        node.seawall().fleetSettings().replace(Map.of());
        assertThat(cache.settings().ttl()).hasMinutes(2);
    }

    @ParameterizedTest
    @CsvSource({"defaults.tll, 1m", "defaults.ttl, soon", "namespace, other", "defaults.jitter, 1h"})
    void badOnesAreRefusedWhole(String name, String value) {
        FleetSettings settings = fleet.node().seawall().fleetSettings();
        settings.replace(LOGICAL);

        assertThatThrownBy(() -> settings.replace(Map.of(name, value, "defaults.local", "all")))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining(name);
        assertThat(settings.get()).isEqualTo(LOGICAL);
    }

    @Test
    void aNodeThatCannotTakeThemKeepsTheLastGoodOnesUntilItCan() {
        Fleet.Node odd = fleet.node(Map.of("defaults.jitter", "1m"));
        SeawallCache<String, String> cache = odd.cache(loader);
        FleetSettings settings = fleet.node().seawall().fleetSettings();
        settings.replace(Map.of("defaults.ttl", "5m"));
        settings.replace(Map.of("defaults.ttl", "5s"));
        assertThat(cache.settings().ttl()).hasMinutes(5);
        assertThat(warnings.containing("leaves out")).singleElement().asString().contains("jitter");

        odd.seawall().reconfigure(Map.of("defaults.jitter", "1s"));
        assertThat(cache.settings().ttl()).hasSeconds(5);
    }

    @Test
    void liveSettingsMustBeGoodWithoutThem() {
        Seawall node = fleet.node().seawall();
        node.fleetSettings().replace(Map.of("defaults.ttl", "1h"));

        assertThatThrownBy(() -> node.reconfigure(Map.of("defaults.jitter", "30m")))
                .isInstanceOf(SettingsException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"settings\":", "null", "{}", "[]", "{\"settings\":{},\"campaigns\":[{}]}"})
    void aDamagedPlanIsLoggedAndTheNextEditRestoresIt(String damage) {
        Fleet.Node node = fleet.node();
        FleetSettings settings = node.seawall().fleetSettings();
        settings.replace(LOGICAL);
        node.link()
                .registry()
                .write(RegistryWatcher.SECTION, List.of(new Update(FleetPlan.ITEM, damage, Lifetime.FOREVER)), false)
                .join();
        fleet.pass(ofSeconds(5));
        assertThat(warnings.containing("cannot be read")).hasSize(1);
        assertThat(node.cache(loader).settings().strategy()).isEqualTo(Strategy.LOGICAL);

        Instant now = node.storeTime();
        settings.addCampaign(new Campaign("sale", now, now.plusSeconds(60), Map.of(), Map.of()));
        assertThat(fleet.node().cache(loader).settings().strategy()).isEqualTo(Strategy.LOGICAL);
    }

    @ParameterizedTest
    @Backends
    void editorsAtOnceLoseNothingWhileMarksAndLiveSettingsChange(Backend backend) {
        try (Fleet live = Fleet.live(backend)) {
            List<Fleet.Node> nodes = List.of(live.node(), live.node());
            Instant now = nodes.get(0).storeTime();
            Gate start = live.gate();
            List<Call<?>> calls = new ArrayList<>();
            for (Fleet.Node node : nodes) {
                String prefix = "node" + nodes.indexOf(node);
                SeawallCache<String, String> cache = node.cache(loader);
                node.seawall().addHotKeyListener(key -> node.seawall().reconfigure(Map.of()));
                calls.add(live.call(() -> {
                    for (String key : start.pass(keys(15))) {
                        node.seawall()
                                .fleetSettings()
                                .addCampaign(new Campaign(
                                        prefix + key,
                                        now,
                                        now.plusSeconds(600),
                                        Map.of("items", List.of(prefix + key)),
                                        LOGICAL));
                    }
                    return true;
                }));
                calls.add(live.call(() -> {
                    for (String key : start.pass(keys(30))) {
                        node.seawall().reconfigure(Map.of("caches.items.hot.keys", key));
                        cache.markHot(key, ofMillis(5));
                    }
                    return true;
                }));
            }
            start.awaitArrivals(4);
            start.open();
            calls.forEach(Call::result);

            for (Fleet.Node node : nodes) {
                assertThat(node.seawall().fleetSettings().campaigns())
                        .hasSize(30)
                        .allMatch(campaign -> node.cache(loader).isHot(campaign.name()));
            }
            await().until(() -> loader.loads().keySet().stream()
                            .filter(key -> key.startsWith("node"))
                            .count()
                    == 30);
        }
    }
}
