package io.seawall.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.CacheSettings;
import io.seawall.CacheSettings.Reload;
import io.seawall.SettingsException;
import io.seawall.Strategy;
import io.seawall.admin.Layer;
import io.seawall.admin.SettingInForce;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LayeredSettingsTest {

    @Test
    void hasADefaultForEverythingButTheNamespaceAndTheHotStore() {
        LayeredSettings settings = LayeredSettings.of(Map.of());
        assertThat(settings.namespace()).isNull();
        assertThat(settings.hotStoreUri()).isNull();
        assertThat(settings.redisTimeout()).hasMillis(500);
        assertThat(settings.forCache("any"))
                .isEqualTo(new ResolvedSettings(
                        Strategy.AUTO,
                        Duration.ofMinutes(10),
                        Duration.ofMinutes(1),
                        Duration.ofSeconds(30),
                        0.75,
                        Reload.CALLER,
                        Duration.ZERO,
                        CacheSettings.Local.HOT,
                        64 << 20,
                        Duration.ofSeconds(1),
                        CacheSettings.Sharing.BY_TYPE,
                        Duration.ofSeconds(10),
                        CacheSettings.OnTimeout.LOAD,
                        Duration.ZERO,
                        4_096,
                        true,
                        Duration.ZERO,
                        64 << 20,
                        4 << 10,
                        Duration.ofMinutes(10),
                        new ResolvedSettings.HotSettings(
                                500, Duration.ofSeconds(10), Strategy.REFRESH_AHEAD, Duration.ZERO, 0, List.of())));
    }

    @Test
    void aLaterLayerWinsWhicheverWasGivenFirst() {
        LayeredSettings settings = LayeredSettings.of(Map.of("defaults.ttl", "1m", "defaults.settle", "1s"))
                .with(Layer.CAMPAIGN, Map.of("defaults.ttl", "4m"))
                .with(Layer.LIVE, Map.of("defaults.ttl", "2m", "defaults.max-loads", 2));
        assertThat(settings.describe("any"))
                .contains(
                        new SettingInForce("ttl", "4m", Layer.CAMPAIGN),
                        new SettingInForce("max-loads", "2", Layer.LIVE),
                        new SettingInForce("settle", "1s", Layer.STARTUP),
                        new SettingInForce("max-wait", "10s", null));
    }

    @Test
    void aCachesOwnSettingBeatsTheDefaultsOfALaterLayer() {
        LayeredSettings settings =
                LayeredSettings.of(Map.of("caches.a.ttl", "1m")).with(Layer.LIVE, Map.of("defaults.ttl", "2m"));
        assertThat(settings.forCache("a").ttl()).hasMinutes(1);
        assertThat(settings.forCache("b").ttl()).hasMinutes(2);
    }

    @Test
    void replacingALayerDropsAllThatItHeld() {
        LayeredSettings live =
                LayeredSettings.of(Map.of("caches.a.ttl", "1m")).with(Layer.LIVE, Map.of("CACHES.A.TTL", "2m"));
        assertThat(live.with(Layer.LIVE, Map.of()).forCache("a").ttl()).hasMinutes(1);
        assertThat(live.forCache("a").ttl()).hasMinutes(2);
    }

    @ParameterizedTest
    @CsvSource({
        "auto,          CALLER,     PT0S, LOGICAL,       PT1H",
        "mutex,         CALLER,     PT0S, MUTEX,         PT0S",
        "refresh-ahead, BACKGROUND, PT0S, REFRESH_AHEAD, PT0S",
        "logical,       BACKGROUND, PT1H, LOGICAL,       PT1H"
    })
    void defaultsFollowTheStrategy(String strategy, Reload reload, Duration stale, Strategy hot, Duration hotStale) {
        CacheSettings settings = LayeredSettings.of(
                        Map.of("caches.a.strategy", strategy, "defaults.hot.strategy", "logical"))
                .forCache("a");
        assertThat(settings.reload()).isEqualTo(reload);
        assertThat(settings.maxStale()).isEqualTo(stale);
        assertThat(settings.hot().strategy()).isEqualTo(hot);
        assertThat(settings.hot().maxStale()).isEqualTo(hotStale);
    }

    @Test
    void whatIsSetBeatsWhatWouldFollowFromTheStrategy() {
        CacheSettings settings = LayeredSettings.of(
                        Map.of("caches.a.strategy", "logical", "defaults.max-stale", "5s", "defaults.reload", "caller"))
                .forCache("a");
        assertThat(settings.reload()).isEqualTo(Reload.CALLER);
        assertThat(settings.maxStale()).hasSeconds(5);
        assertThat(settings.hot().maxStale()).hasSeconds(5);
    }

    @Test
    void anAbsenceIsNeverKeptLongerThanAValue() {
        assertThat(LayeredSettings.of(Map.of("defaults.null-ttl", "1m", "caches.a.ttl", "2s"))
                        .forCache("a")
                        .nullTtl())
                .hasSeconds(2);
    }

    @Test
    void aHotStoreBringsOneReplica() {
        assertThat(replicasWith("redis://hot")).isEqualTo(1);
        assertThat(replicasWith("")).isZero();
    }

    @Test
    void checksWhatTheLayersAddUpTo() {
        LayeredSettings startup = LayeredSettings.of(Map.of("defaults.jitter", "1m"));
        assertThatThrownBy(() -> startup.with(Layer.LIVE, Map.of("caches.stock.ttl", "2s")))
                .isInstanceOf(SettingsException.class)
                .hasMessageContainingAll("caches.stock.jitter", "1m", "ttl of 2s");
    }

    @Test
    void namesEveryBadSettingAtOnce() {
        assertThatThrownBy(() -> LayeredSettings.of(Map.of("defaults.ttl", "soon", "caches.a.local", "x", "nme", "y")))
                .hasMessageContainingAll("defaults.ttl", "caches.a.local", "nme");
    }

    @Test
    void theNamespaceAndTheHotStoreCanBeRepeatedButNotChanged() {
        LayeredSettings startup = LayeredSettings.of(Map.of("namespace", "shop"));
        assertThat(startup.with(Layer.LIVE, Map.of("Namespace", " shop ")).namespace())
                .isEqualTo("shop");
        assertThatThrownBy(() -> startup.with(Layer.FLEET, Map.of("namespace", "b", "hot-store.uri", "redis://hot")))
                .isInstanceOf(SettingsException.class)
                .hasMessageContainingAll("namespace", "hot-store.uri", "set it at start-up");
    }

    @ParameterizedTest
    @ValueSource(strings = {"redis://user:s3cret@hot", "rediss://:a@/?s3cret@hot", "redis://hot?password=a@s3cret"})
    void neverShowsAPassword(String uri) {
        LayeredSettings settings = LayeredSettings.of(Map.of("hot-store.uri", uri));
        assertThat(settings.hotStoreUri()).isEqualTo(uri);
        assertThat(settings.describe("a").toString()).contains("hot").doesNotContain("s3cret");
        Map<String, ?> bad = Map.of(
                "hot-store.uri",
                uri + "2",
                "hotStore.uri",
                uri + "3",
                "hot_store.uri",
                "s3cret@hot",
                "defaults.ttl",
                uri,
                "redis.password",
                "s3cret");
        assertThatThrownBy(() -> settings.with(Layer.LIVE, bad))
                .isInstanceOf(SettingsException.class)
                .hasMessageNotContaining("s3cret");
    }

    private static int replicasWith(String hotStore) {
        return LayeredSettings.of(Map.of("hot-store.uri", hotStore))
                .forCache("a")
                .hot()
                .replicas();
    }
}
