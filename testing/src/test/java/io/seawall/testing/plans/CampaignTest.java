package io.seawall.testing.plans;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.Campaign;
import io.seawall.FleetSettings;
import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.SettingsException;
import io.seawall.Strategy;
import io.seawall.internal.node.NodeBuilder;
import io.seawall.redis.RedisStore;
import io.seawall.testing.ManualScheduler;
import io.seawall.testing.RedisServer;
import io.seawall.testing.fixture.Fleet;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CampaignTest extends Scene {
    private static final Map<String, List<String>> KEYS = Map.of("items", List.of("a"));
    private static final Map<String, String> LOGICAL = Map.of("caches.items.strategy", "logical");

    private final Fleet.Node editor = node();
    private final FleetSettings plan = editor.seawall().fleetSettings();
    private final Instant now = storeTime(editor);
    private final SeawallCache<String, String> cache = cacheOn(node());

    @Test
    void preheatsThenSwitchesThenRevertsByItself() {
        Campaign sale = campaign("sale", 10, 20, KEYS, LOGICAL);
        plan.addCampaign(sale);
        assertThat(node().seawall().fleetSettings().campaigns()).containsExactly(sale);

        fleet.pass(ofMinutes(5).minusMillis(1));
        assertThat(loads).isEmpty();
        fleet.pass(ofMillis(1));
        assertThat(loads).containsEntry("a", 1);
        assertThat(cache.isHot("a")).isTrue();

        fleet.pass(ofMinutes(5).minusMillis(1));
        assertThat(cache.settings().strategy()).isEqualTo(Strategy.AUTO);
        fleet.pass(ofMillis(1));
        assertThat(cache.settings().strategy()).isEqualTo(Strategy.LOGICAL);
        assertThat(cache.getIfPresent("a")).isNotNull();
        assertThat(cacheOn(node()).settings().strategy()).isEqualTo(Strategy.LOGICAL);

        fleet.pass(ofMinutes(10));
        assertThat(cache.settings().strategy()).isEqualTo(Strategy.AUTO);
        assertThat(cache.isHot("a")).isFalse();
        assertThat(plan.campaigns()).isEmpty();
        loads.clear();
        fleet.pass(ofMinutes(5));
        assertThat(loads).isEmpty();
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

        assertThat(loads).isEqualTo(Map.of("a", 1, "b", 1));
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
        node().seawall()
                .fleetSettings()
                .addCampaign(campaign("typo", 0, 10, Map.of("numbers", List.of("seven")), Map.of()));
        editor.seawall().cache("numbers", Long.class, String.class).build();
        plan.replace(LOGICAL);

        assertThat(plan.get()).isEqualTo(LOGICAL);
    }

    @Test
    void endsOnANodeThatRefusesTheFleetsSettings() {
        SeawallCache<String, String> odd = cacheOn(node(Map.of("defaults.jitter", "1m")));
        plan.addCampaign(campaign("sale", 0, 1, KEYS, LOGICAL));
        plan.replace(Map.of("defaults.ttl", "5s"));
        assertThat(odd.settings().strategy()).isEqualTo(Strategy.LOGICAL);

        fleet.pass(ofMinutes(1));
        assertThat(odd.settings().strategy()).isEqualTo(Strategy.AUTO);
        assertThat(odd.isHot("a")).isFalse();
    }

    @Test
    void startsAndEndsWithRedisDown() {
        ManualScheduler clock = new ManualScheduler();
        try (RedisServer redis = RedisServer.start();
                Seawall node = new NodeBuilder()
                        .store(RedisStore.connect(redis.uri()))
                        .scheduler(clock)
                        .settings(Map.of("namespace", "shop", "redis.timeout", "20s"))
                        .build()) {
            SeawallCache<String, String> items =
                    node.cache("items", String.class, String.class).build();
            Instant start = Instant.now().plusSeconds(120);
            node.fleetSettings().addCampaign(new Campaign("sale", start, start.plusSeconds(120), Map.of(), LOGICAL));
            redis.kill();

            clock.advance(ofSeconds(150));
            assertThat(items.settings().strategy()).isEqualTo(Strategy.LOGICAL);
            clock.advance(ofMinutes(2));
            assertThat(items.settings().strategy()).isEqualTo(Strategy.AUTO);
        }
    }

    private Campaign campaign(
            String name, int fromMinute, int toMinute, Map<String, List<String>> keys, Map<String, String> settings) {
        return new Campaign(name, now.plus(ofMinutes(fromMinute)), now.plus(ofMinutes(toMinute)), keys, settings);
    }
}
