package io.seawall.testing.plans;

import static io.seawall.testing.fixture.Patience.await;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.Campaign;
import io.seawall.SeawallCache;
import io.seawall.testing.fixture.Backend;
import io.seawall.testing.fixture.Fault;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.Link.Op;
import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class PinnedKeysTest extends Scene {
    private static final Map<String, String> PINS = Map.of("caches.items.hot.keys", "a, b");

    @Test
    void areHotAndLoadedAtStart() {
        SeawallCache<String, String> cache = cacheOn(node(PINS));

        assertThat(loads).isEqualTo(Map.of("a", 1, "b", 1));
        assertThat(cache.isHot("a")).isTrue();
    }

    @Test
    void areLoadedWhenAddedLiveAndLeftAloneOnceRemoved() {
        Fleet.Node node = node();
        SeawallCache<String, String> cache = cacheOn(node);
        node.seawall().reconfigure(PINS);
        fleet.pass(ofMillis(1));
        assertThat(loads).isEqualTo(Map.of("a", 1, "b", 1));

        node.seawall().reconfigure(Map.of("caches.items.hot.keys", "b"));
        fleet.pass(ofSeconds(200));
        assertThat(loads).isEqualTo(Map.of("a", 1, "b", 3));
        assertThat(cache.isHot("a")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "plain", "mutex", "refresh-ahead", "logical"})
    void areReloadedOncePerFleetWithNoReader(String strategy) {
        fleet.set("defaults.strategy", strategy);
        for (int i = 0; i < 4; i++) {
            cacheOn(node(PINS));
        }
        SeawallCache<String, String> observer = cacheOn(node());
        for (int second = 0; second < 320; second++) {
            fleet.pass(ofSeconds(1));
            assertThat(observer.getIfPresent("a")).isNotNull();
        }
        assertThat(loads).isEqualTo(Map.of("a", 5, "b", 5));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void areReloadedAfterAnInvalidationOrAClear(boolean onTheSameNode) {
        SeawallCache<String, String> pinning = cacheOn(node(PINS));
        SeawallCache<String, String> writer = onTheSameNode ? pinning : cacheOn(node());
        writer.invalidate("a");
        fleet.pass(ofSeconds(2));
        assertThat(loads).isEqualTo(Map.of("a", 2, "b", 1));

        writer.clear();
        fleet.pass(ofSeconds(2));
        assertThat(loads).isEqualTo(Map.of("a", 3, "b", 2));
    }

    @Test
    void areLookedAtWhenTheSubscriptionReturns() {
        Fleet.Node node = node(PINS);
        cacheOn(node);
        node.link().subscribed(false);
        cacheOn(node()).clear();
        node.link().subscribed(true);
        fleet.pass(ofSeconds(2));

        assertThat(loads).isEqualTo(Map.of("a", 2, "b", 2));
    }

    @Test
    void areReloadedWithinAMinuteOfAnUnheardChange() {
        Fleet.Node node = node(PINS);
        cacheOn(node);
        node.link().listener().drop();
        cacheOn(node()).invalidate("a");
        fleet.pass(ofSeconds(61));

        assertThat(loads).containsEntry("a", 2);
    }

    @Test
    void waitForTheStoreToReturn() {
        Fleet.Node node = node(PINS);
        Fault outage = node.link().commands().fail();
        cacheOn(node);
        fleet.pass(ofSeconds(40));
        assertThat(loads).isEmpty();

        outage.end();
        fleet.pass(ofSeconds(2));
        assertThat(loads).containsOnlyKeys("a", "b");
    }

    @Test
    void oneThatKeepsFailingIsLoggedAndTriedLessAndLessOften() {
        cacheOn(node(Map.of("caches.items.hot.keys", "bad, a")));
        fleet.pass(ofMinutes(2));

        assertThat(loads.get("bad")).isBetween(5, 12);
        assertThat(loads).containsEntry("a", 2);
        assertThat(warnings.containing("could not be loaded")).isNotEmpty();
    }

    @Test
    void aTextThatIsNoKeyIsLoggedAndTheRestArePinned() {
        node(Map.of("caches.items.hot.keys", "7, seven"))
                .seawall()
                .cache("items", Long.class, String.class)
                .build(id -> load(id.toString()));

        assertThat(loads).containsOnlyKeys("7");
        assertThat(warnings.containing("cannot pin")).singleElement().asString().contains("seven");
    }

    @Test
    void costAnIdleNodeOneReadAMinuteEach() {
        Fleet.Node node = node(Map.of("caches.items.hot.keys", keys(20), "defaults.ttl", "10m"));
        cacheOn(node);
        int before = node.link().sent(Op.READ);
        fleet.pass(ofSeconds(301));

        assertThat(node.link().sent(Op.READ) - before).isEqualTo(5 * 20);
        assertThat(node.link().sent(Op.PEEK)).isZero();
    }

    @Test
    void areReadTogetherHoweverTheirReloadsAreSpread() {
        Fleet.Node node =
                node(Map.of("caches.items.hot.keys", keys(50), "defaults.ttl", "10m", "defaults.jitter", "10%"));
        cacheOn(node);
        fleet.pass(ofSeconds(510));
        assertThat(loads.values()).containsOnly(2);

        int busySeconds = 0;
        for (int second = 0; second < 60; second++) {
            int before = node.link().sent(Op.READ);
            fleet.pass(ofSeconds(1));
            busySeconds += node.link().sent(Op.READ) > before ? 1 : 0;
        }
        assertThat(busySeconds).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"REDIS", "CLUSTER"})
    void areKeptInARealRedis(Backend backend) {
        try (Fleet live = Fleet.live(backend).set("caches.items.hot.keys", "a, b")) {
            cacheOn(live.node());
            SeawallCache<String, String> cache = cacheOn(live.node());
            await().until(() -> "a1".equals(cache.getIfPresent("a")) && "b1".equals(cache.getIfPresent("b")));

            cache.invalidate("a");
            await().until(() -> "a2".equals(cache.getIfPresent("a")));
            assertThat(loads).isEqualTo(Map.of("a", 2, "b", 1));
        }
    }

    @Test
    void leaveReadersHalfOfThePermits() {
        Queue<Runnable> started = new ConcurrentLinkedQueue<>();
        SeawallCache<String, String> cache = cacheOn(fleet.node(builder -> builder.executor(started::add)
                .settings(Map.of("caches.items.hot.keys", keys(20), "defaults.max-loads", 4))));

        assertThat(started).hasSize(2);
        assertThat(cache.get("other")).isEqualTo("other1");
    }

    @Test
    void noConstructorOrLoaderRunsUnderALock() {
        Fleet.Node node = node(Map.of("caches.items.hot.keys", List.of()));
        SeawallCache<Sku, String> cache = node.seawall()
                .cache("items", Sku.class, String.class)
                .build(sku -> {
                    requireNoLock();
                    return load("sku" + sku.id());
                });
        cache.markHot(new Sku(1), ofMinutes(1));
        String text = node.seawall().hotKeys(1).get(0).key();
        Instant now = storeTime(node);
        node.seawall().reconfigure(Map.of("caches.items.hot.keys", List.of(text.replace('1', '2'))));
        node.seawall()
                .fleetSettings()
                .addCampaign(new Campaign("sale", now, now.plusSeconds(60), Map.of("items", List.of(text)), Map.of()));
        fleet.pass(ofSeconds(1));

        assertThat(loads).containsOnlyKeys("sku1", "sku2");
    }

    private static void requireNoLock() {
        long[] self = {Thread.currentThread().getId()};
        if (ManagementFactory.getThreadMXBean()
                        .getThreadInfo(self, true, false)[0]
                        .getLockedMonitors()
                        .length
                > 0) {
            throw new IllegalStateException("Called under a lock");
        }
    }

    record Sku(long id) {
        Sku {
            requireNoLock();
        }
    }
}
