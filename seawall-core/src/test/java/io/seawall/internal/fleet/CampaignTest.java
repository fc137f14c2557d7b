package io.seawall.internal.fleet;

import static io.seawall.testing.fixture.CountingLoader.keys;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.Campaign;
import io.seawall.FleetSettings;
import io.seawall.SeawallCache;
import io.seawall.SettingsException;
import io.seawall.Strategy;
import io.seawall.testing.fixture.CountingLoader;
import io.seawall.testing.fixture.Fleet;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CampaignTest {
    private static final Map<String, List<String>> KEYS = Map.of("items", List.of("a"));
    private static final Map<String, String> LOGICAL = Map.of("caches.items.strategy", "logical");

    @AutoClose
    private final Fleet fleet = Fleet.deterministic();

    private final CountingLoader loader = new CountingLoader();
    private final Fleet.Node editor = fleet.node();
    private final FleetSettings plan = editor.seawall().fleetSettings();
    private final Instant now = editor.storeTime();
    private final SeawallCache<String, String> cache = fleet.node().cache(loader);

    @Test
    void preheatsThenSwitchesThenRevertsByItself() {
        Campaign sale = campaign("sale", 10, 20, KEYS, LOGICAL);
        plan.addCampaign(sale);
        assertThat(fleet.node().seawall().fleetSettings().campaigns()).containsExactly(sale);

        fleet.pass(ofMinutes(5).minusMillis(1));
        assertThat(loader.loads()).isEmpty();
        fleet.pass(ofMillis(1));
        assertThat(loader.loads()).containsEntry("a", 1);
        assertThat(cache.isHot("a")).isTrue();

        fleet.pass(ofMinutes(5).minusMillis(1));
        assertThat(cache.settings().strategy()).isEqualTo(Strategy.AUTO);
        fleet.pass(ofMillis(1));
        assertThat(cache.settings().strategy()).isEqualTo(Strategy.LOGICAL);
        assertThat(cache.getIfPresent("a")).isNotNull();
        assertThat(fleet.node().cache(loader).settings().strategy()).isEqualTo(Strategy.LOGICAL);

        fleet.pass(ofMinutes(10));
        assertThat(cache.settings().strategy()).isEqualTo(Strategy.AUTO);
        assertThat(cache.isHot("a")).isFalse();
        assertThat(plan.campaigns()).isEmpty();
        loader.loads().clear();
        fleet.pass(ofMinutes(5));
        assertThat(loader.loads()).isEmpty();
    }

    @Test
    void theLaterStartWinsAndTheKeysOfBothArePinned() {
        plan.replace(Map.of("caches.items.ttl", "2m"));
        plan.addCampaign(campaign("short", 1, 2, Map.of("items", List.of("b")), Map.of("defaults.ttl", "4m")));
        plan.addCampaign(campaign("long", 0, 3, KEYS, Map.of("caches.items.ttl", "3m")));
        assertThat(List.of("a", "b")).allMatch(cache::isHot);

        for (int minutes : List.of(3, 4, 3, 2)) {
            assertThat(cache.settings().ttl()).hasMinutes(minutes);
            fleet.pass(ofMinutes(1));
        }
    }

    @Test
    void isReplacedByNameAndEndsWhenCancelled() {
        plan.addCampaign(campaign("sale", 0, 10, Map.of("items", List.of("b")), Map.of()));
        plan.addCampaign(campaign(" sale ", 0, 10, KEYS, LOGICAL));
        assertThat(List.of("a", "b")).filteredOn(cache::isHot).containsExactly("a");

        assertThat(plan.cancelCampaign("sale")).isTrue();
        assertThat(plan.cancelCampaign("sale")).isFalse();
        assertThat(cache.isHot("a")).isFalse();
        assertThat(cache.settings().strategy()).isEqualTo(Strategy.AUTO);
    }

    @Test
    void takesKeysAsPeopleTypeThem() {
        plan.addCampaign(
                campaign("sale", 0, 10, Map.of(" Items ", List.of("\uFEFFa", " b\r", "", "  ", "a")), Map.of()));
        fleet.pass(ofMillis(1));

        assertThat(loader.loads()).isEqualTo(Map.of("a", 1, "b", 1));
    }

    @Test
    void aBadOneIsRefusedWhole() {
        editor.seawall().cache("numbers", Long.class, String.class).build();
        Map<String, Campaign> byMessage = Map.of(
                "give it a name", campaign(" ", 0, 10, KEYS, LOGICAL),
                "must come after", campaign("sale", 10, 10, KEYS, LOGICAL),
                "time zone", campaign("sale", -10, -1, KEYS, LOGICAL),
                "ten years", new Campaign("sale", now, Instant.MAX, KEYS, LOGICAL),
                "10000 keys", campaign("sale", 0, 10, Map.of("items", keys(10_001)), LOGICAL),
                "name the cache", campaign("sale", 0, 10, Map.of(" ", List.of("a")), LOGICAL),
                "seven", campaign("sale", 60, 70, Map.of("numbers", List.of("7", "seven")), LOGICAL),
                "stratgy", campaign("sale", 0, 10, KEYS, Map.of("defaults.stratgy", "logical")),
                "jitter", campaign("sale", 60, 70, KEYS, Map.of("defaults.jitter", "1h")));

        byMessage.forEach((message, bad) -> assertThatThrownBy(() -> plan.addCampaign(bad))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining(message));
        assertThat(plan.campaigns()).isEmpty();
        assertThat(cache.isHot("a")).isFalse();
    }

    @Test
    void anothersUnfitKeyBlocksNoEdit() {
        fleet.node()
                .seawall()
                .fleetSettings()
                .addCampaign(campaign("typo", 0, 10, Map.of("numbers", List.of("seven")), Map.of()));
        editor.seawall().cache("numbers", Long.class, String.class).build();
        plan.replace(LOGICAL);

        assertThat(plan.get()).isEqualTo(LOGICAL);
    }

    @Test
    void endsOnANodeThatRefusesTheFleetsSettings() {
        SeawallCache<String, String> odd =
                fleet.node(Map.of("defaults.jitter", "1m")).cache(loader);
        plan.addCampaign(campaign("sale", 0, 1, KEYS, LOGICAL));
        plan.replace(Map.of("defaults.ttl", "5s"));
        assertThat(odd.settings().strategy()).isEqualTo(Strategy.LOGICAL);

        fleet.pass(ofMinutes(1));
        assertThat(odd.settings().strategy()).isEqualTo(Strategy.AUTO);
        assertThat(odd.isHot("a")).isFalse();
    }

    private Campaign campaign(
            String name, int fromMinute, int toMinute, Map<String, List<String>> keys, Map<String, String> settings) {
        return new Campaign(name, now.plus(ofMinutes(fromMinute)), now.plus(ofMinutes(toMinute)), keys, settings);
    }
}
