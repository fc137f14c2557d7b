package io.seawall.internal.preheat;

import static io.seawall.testing.fixture.CountingLoader.keys;
import static io.seawall.testing.fixture.Patience.await;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.Campaign;
import io.seawall.SeawallCache;
import io.seawall.testing.fixture.Backend;
import io.seawall.testing.fixture.Backends;
import io.seawall.testing.fixture.CountingLoader;
import io.seawall.testing.fixture.Fault;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.Link.Op;
import io.seawall.testing.fixture.Warnings;
import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PinnedKeysTest {
    private static final Map<String, String> PINS = Map.of("caches.items.hot.keys", "a, b");

    @AutoClose
    private final Fleet fleet = Fleet.deterministic();

    @AutoClose
    private final Warnings warnings = new Warnings();

    private final CountingLoader loader = new CountingLoader();

    @Test
    void areHotAndLoadedAtStart() {
        SeawallCache<String, String> cache = fleet.node(PINS).cache(loader);

        assertThat(loader.loads()).isEqualTo(Map.of("a", 1, "b", 1));
        assertThat(cache.isHot("a")).isTrue();
    }

    @Test
    void areLoadedWhenAddedLiveAndLeftAloneOnceRemoved() {
        Fleet.Node node = fleet.node();
        SeawallCache<String, String> cache = node.cache(loader);
        node.seawall().reconfigure(PINS);
        fleet.pass(ofMillis(1));
        assertThat(loader.loads()).isEqualTo(Map.of("a", 1, "b", 1));

        node.seawall().reconfigure(Map.of("caches.items.hot.keys", "b"));
        fleet.pass(ofSeconds(200));
        assertThat(loader.loads()).isEqualTo(Map.of("a", 1, "b", 3));
        assertThat(cache.isHot("a")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "plain", "mutex", "refresh-ahead", "logical"})
    void areReloadedOncePerFleetWithNoReader(String strategy) {
        fleet.set("defaults.strategy", strategy);
        for (int i = 0; i < 4; i++) {
            fleet.node(PINS).cache(loader);
        }
        SeawallCache<String, String> observer = fleet.node().cache(loader);
        for (int second = 0; second < 320; second++) {
            fleet.pass(ofSeconds(1));
            assertThat(observer.getIfPresent("a")).isNotNull();
        }
        assertThat(loader.loads()).isEqualTo(Map.of("a", 5, "b", 5));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void areReloadedAfterAnInvalidationOrAClear(boolean onTheSameNode) {
        SeawallCache<String, String> pinning = fleet.node(PINS).cache(loader);
        SeawallCache<String, String> writer =
                onTheSameNode ? pinning : fleet.node().cache(loader);
        writer.invalidate("a");
        fleet.pass(ofSeconds(2));
        assertThat(loader.loads()).isEqualTo(Map.of("a", 2, "b", 1));

        writer.clear();
        fleet.pass(ofSeconds(2));
        assertThat(loader.loads()).isEqualTo(Map.of("a", 3, "b", 2));
    }

    @Test
    void areLookedAtWhenTheSubscriptionReturns() {
        Fleet.Node node = fleet.node(PINS);
        node.cache(loader);
        node.link().subscribed(false);
        fleet.node().cache(loader).clear();
        node.link().subscribed(true);
        fleet.pass(ofSeconds(2));

        assertThat(loader.loads()).isEqualTo(Map.of("a", 2, "b", 2));
    }

    @Test
    void areReloadedWithinAMinuteOfAnUnheardChange() {
        Fleet.Node node = fleet.node(PINS);
        node.cache(loader);
        node.link().pubSubMessages().drop();
        fleet.node().cache(loader).invalidate("a");
        fleet.pass(ofSeconds(61));

        assertThat(loader.loads()).containsEntry("a", 2);
    }

    @Test
    void waitForTheStoreToReturn() {
        Fleet.Node node = fleet.node(PINS);
        Fault outage = node.link().commands().fail();
        node.cache(loader);
        fleet.pass(ofSeconds(40));
        assertThat(loader.loads()).isEmpty();

        outage.end();
        fleet.pass(ofSeconds(2));
        assertThat(loader.loads()).containsOnlyKeys("a", "b");
    }

    @Test
    void oneThatKeepsFailingIsLoggedAndTriedLessAndLessOften() {
        fleet.node(Map.of("caches.items.hot.keys", "bad, a")).cache(loader);
        fleet.pass(ofMinutes(2));

        assertThat(loader.loads().get("bad")).isBetween(5, 12);
        assertThat(loader.loads()).containsEntry("a", 2);
        assertThat(warnings.containing("could not be loaded")).isNotEmpty();
    }

    @Test
    void aTextThatIsNoKeyIsLoggedAndTheRestArePinned() {
        fleet.node(Map.of("caches.items.hot.keys", "7, seven"))
                .seawall()
                .cache("items", Long.class, String.class)
                .build(id -> loader.load(id.toString()));

        assertThat(loader.loads()).containsOnlyKeys("7");
        assertThat(warnings.containing("cannot pin")).singleElement().asString().contains("seven");
    }

    @Test
    void costAnIdleNodeOneReadAMinuteEach() {
        Fleet.Node node = fleet.node(Map.of("caches.items.hot.keys", keys(20), "defaults.ttl", "10m"));
        node.cache(loader);
        int before = node.link().sent(Op.READ);
        fleet.pass(ofSeconds(301));

        assertThat(node.link().sent(Op.READ) - before).isEqualTo(5 * 20);
        assertThat(node.link().sent(Op.PEEK)).isZero();
    }

    @Test
    void areReadTogetherHoweverTheirReloadsAreSpread() {
        Fleet.Node node =
                fleet.node(Map.of("caches.items.hot.keys", keys(50), "defaults.ttl", "10m", "defaults.jitter", "10%"));
        node.cache(loader);
        fleet.pass(ofSeconds(510));
        assertThat(loader.loads().values()).containsOnly(2);

        int busySeconds = 0;
        for (int second = 0; second < 60; second++) {
            int before = node.link().sent(Op.READ);
            fleet.pass(ofSeconds(1));
            busySeconds += node.link().sent(Op.READ) > before ? 1 : 0;
        }
        assertThat(busySeconds).isEqualTo(1);
    }

    @ParameterizedTest
    @Backends
    void areKeptInTheStore(Backend backend) {
        try (Fleet live = Fleet.live(backend).set("caches.items.hot.keys", "a, b")) {
            live.node().cache(loader);
            SeawallCache<String, String> cache = live.node().cache(loader);
            await().until(() -> "a1".equals(cache.getIfPresent("a")) && "b1".equals(cache.getIfPresent("b")));

            cache.invalidate("a");
            await().until(() -> "a2".equals(cache.getIfPresent("a")));
            assertThat(loader.loads()).isEqualTo(Map.of("a", 2, "b", 1));
        }
    }

    @Test
    void leaveReadersHalfOfThePermits() {
        Queue<Runnable> started = new ConcurrentLinkedQueue<>();
        SeawallCache<String, String> cache = fleet.node(builder -> builder.executor(started::add)
                        .settings(Map.of("caches.items.hot.keys", keys(20), "defaults.max-loads", 4)))
                .cache(loader);

        assertThat(started).hasSize(2);
        assertThat(cache.get("other")).isEqualTo("other1");
    }

    @Test
    void noConstructorOrLoaderRunsUnderALock() {
        Fleet.Node node = fleet.node(Map.of("caches.items.hot.keys", List.of()));
        SeawallCache<Sku, String> cache = node.seawall()
                .cache("items", Sku.class, String.class)
                .build(sku -> {
                    requireNoLock();
                    return loader.load("sku" + sku.id());
                });
        cache.markHot(new Sku(1), ofMinutes(1));
        String text = node.seawall().hotKeys(1).get(0).key();
        Instant now = node.storeTime();
        node.seawall().reconfigure(Map.of("caches.items.hot.keys", List.of(text.replace('1', '2'))));
        node.seawall()
                .fleetSettings()
                .addCampaign(new Campaign("sale", now, now.plusSeconds(60), Map.of("items", List.of(text)), Map.of()));
        fleet.pass(ofSeconds(1));

        assertThat(loader.loads()).containsOnlyKeys("sku1", "sku2");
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
