package io.seawall.internal.hot;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.HotKey;
import io.seawall.SeawallCache;
import io.seawall.internal.fleet.RegistryWatcher;
import io.seawall.spi.EntryKey;
import io.seawall.spi.FleetRegistry.Update;
import io.seawall.spi.StoreClient;
import io.seawall.testing.fixture.Backend;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.Link.Op;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** How keys turn hot and cool, on a clock that the tests move. */
class DetectionTest {
    private static final String KEY = "viral";

    @AutoClose
    private final Fleet fleet = Fleet.on(Backend.MEMORY);

    private final List<HotKey> heard = new ArrayList<>();

    @Test
    void aKeyThatIsUnremarkableOnEveryNodeIsFound() {
        List<SeawallCache<String, String>> caches =
                Stream.generate(this::cache).limit(32).toList();
        for (int second = 0; second < 10; second++) {
            for (int node = 0; node < caches.size(); node++) {
                read(caches.get(node), KEY, 2);
                for (int own = 0; own < 20; own++) {
                    read(caches.get(node), node + "-" + own, 3);
                }
            }
            fleet.pass(ofSeconds(1));
        }
        assertThat(caches).allMatch(cache -> cache.isHot(KEY));
        assertThat(caches.get(0).hotKeys(10)).filteredOn(HotKey::isHot).hasSize(1);
    }

    @Test
    void aLargeHotSetDoesNotDelayTheNewsOfAKey() {
        SeawallCache<String, String> here = cache();
        SeawallCache<String, String> there = cache();
        List<Update> marks = IntStream.range(0, 200)
                .mapToObj(key -> HotItem.MARKED.update(new EntryKey(Fleet.CACHE, "marked" + key), 60_000_000_000L))
                .toList();
        fleet.node()
                .link()
                .registry()
                .write(RegistryWatcher.SECTION, marks, true)
                .join();
        here.markHot("last", ofSeconds(60));

        // The clock stands still, so the other node never ends its pause, and does not read the registry again.
        read(here, KEY, 500);

        assertThat(there.isHot("last")).isFalse();
        assertThat(there.isHot(KEY)).isTrue();
    }

    @Test
    void localHitsKeepAKeyHot() {
        Fleet.Node node = listeningNode();
        SeawallCache<String, String> cache = node.cache(key -> "value");
        read(cache, KEY, 501);
        int storeReads = node.link().sent(Op.READ);
        readSteadily(cache, 100, 60);
        assertThat(node.link().sent(Op.READ)).isEqualTo(storeReads);
        assertThat(heard).extracting(HotKey::isHot).containsExactly(true);
    }

    @Test
    void aKeyStaysHotAboveHalfTheThresholdAndCoolsOnceBelowIt() {
        listeningNode();
        SeawallCache<String, String> cache = cache();
        read(cache, KEY, 500);
        readSteadily(cache, 30, 60);
        assertThat(heard).extracting(HotKey::isHot).containsExactly(true);
        readSteadily(cache, 10, 10);
        assertThat(cache.isHot(KEY)).isTrue();
        readSteadily(cache, 10, 10);
        assertThat(cache.isHot(KEY)).isFalse();
        readSteadily(cache, 30, 60);
        assertThat(heard).extracting(HotKey::isHot).containsExactly(true, false);
    }

    @Test
    void aWindowShorterThanThePollDoesNotFlapOnOtherNodes() {
        fleet.set("defaults.hot.window", "200ms").set("defaults.hot.threshold", "10");
        listeningNode();
        readSteadily(cache(), 200, 5);
        assertThat(heard).extracting(HotKey::isHot).containsExactly(true);
    }

    @Test
    void thousandsOfHotKeysAllStayHot() {
        fleet.set("defaults.hot.threshold", "8");
        SeawallCache<String, String> cache = listeningNode().cache(key -> "value");
        for (int second = 0; second < 30; second++) {
            IntStream.range(0, 5_000).forEach(key -> cache.get("k" + key));
            fleet.pass(ofSeconds(1));
        }
        assertThat(heard).hasSizeGreaterThan(4_950).allMatch(HotKey::isHot);
    }

    @Test
    void aKeyThatDoesNotExistTurnsHot() {
        SeawallCache<String, String> cache = fleet.node().cache(key -> null);
        read(cache, KEY, 500);
        assertThat(cache.isHot(KEY)).isTrue();
    }

    @Test
    void aNodesOwnCountPromotesWithNoTimePassing() {
        SeawallCache<String, String> cache = cache();
        read(cache, KEY, 499);
        assertThat(cache.isHot(KEY)).isFalse();
        cache.get(KEY);
        assertThat(cache.isHot(KEY)).isTrue();
    }

    @Test
    void aNodeFindsKeepsAndListsItsHotKeysWhileTheStoreIsDown() {
        Fleet.Node node = fleet.node(builder -> builder.store(() -> brokenStore()));
        node.seawall().addHotKeyListener(heard::add);
        SeawallCache<String, String> cache = node.cache(key -> "value");
        read(cache, KEY, 700);
        assertThat(cache.isHot(KEY)).isTrue();
        readSteadily(cache, 100, 40);
        assertThat(cache.hotKeys(5)).extracting(HotKey::key).containsExactly(KEY);
        fleet.pass(ofSeconds(25));
        assertThat(heard).extracting(HotKey::isHot).containsExactly(true, false);
    }

    @Test
    void aLostMessageCostsASecondAtMost() {
        Fleet.Node deaf = fleet.node();
        SeawallCache<String, String> late = deaf.cache(key -> "value");
        deaf.link().pubSubMessages().drop();
        read(cache(), KEY, 500);
        assertThat(late.isHot(KEY)).isFalse();
        fleet.pass(ofSeconds(1));
        assertThat(late.isHot(KEY)).isTrue();
    }

    @Test
    void aListenerHearsTheFleetsRateEvenAfterAnotherListenerFails() {
        Fleet.Node node = fleet.node();
        node.seawall().addHotKeyListener(change -> {
            throw new IllegalStateException("A listener's own fault");
        });
        node.seawall().addHotKeyListener(heard::add);
        read(cache(), KEY, 500);
        assertThat(heard).extracting(HotKey::readsPerSecond).containsExactly(50.0);
    }

    @Test
    void aHotKeyIsReloadedOnItsCallersThread() {
        ThreadLocal<String> tenant = new ThreadLocal<>();
        List<String> seen = new ArrayList<>();
        SeawallCache<String, String> cache = fleet.set("defaults.ttl", "4s")
                .node()
                .cache(key -> {
                    seen.add(tenant.get());
                    return "value";
                });
        tenant.set("acme");
        read(cache, KEY, 500);
        readSteadily(cache, 100, 12);
        assertThat(cache.isHot(KEY)).isTrue();
        assertThat(seen).hasSizeGreaterThan(2).containsOnly("acme");
    }

    @Test
    void aHotKeysMutableValueIsNotShared() {
        SeawallCache<String, int[]> cache =
                fleet.node().seawall().cache("stock", String.class, int[].class).build(key -> new int[] {1});
        for (int i = 0; i < 600; i++) {
            assertThat(cache.get(KEY)[0]++).isEqualTo(1);
        }
        assertThat(cache.stats().localHits()).isPositive();
    }

    private SeawallCache<String, String> cache() {
        return fleet.node().cache(key -> "value");
    }

    private Fleet.Node listeningNode() {
        Fleet.Node node = fleet.node();
        node.seawall().addHotKeyListener(heard::add);
        return node;
    }

    private void readSteadily(SeawallCache<String, String> cache, int perSecond, int seconds) {
        for (int tenth = 0; tenth < 10 * seconds; tenth++) {
            read(cache, KEY, perSecond / 10);
            fleet.pass(ofMillis(100));
        }
    }

    static void read(SeawallCache<String, String> cache, String key, int times) {
        IntStream.range(0, times).forEach(i -> cache.get(key));
    }

    private StoreClient brokenStore() {
        return broken(StoreClient.class, fleet.connect());
    }

    /** Fails every command, also those for the fleet registry and the read counts. */
    private static <T> T broken(Class<T> type, Object real) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
            if (method.getReturnType() == CompletableFuture.class) {
                return CompletableFuture.failedFuture(new IOException("The store is down"));
            }
            Object result = method.invoke(real, args);
            return List.of("registry", "readCounts").contains(method.getName())
                    ? broken(method.getReturnType(), result)
                    : result;
        }));
    }
}
