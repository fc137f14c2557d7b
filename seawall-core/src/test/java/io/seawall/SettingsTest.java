package io.seawall;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.internal.settings.LayeredSettings;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SettingsTest {

    @Test
    void yieldsTheNamesThatAPersonWouldType() {
        Map<String, Object> settings = Settings.builder()
                .namespace("shop")
                .defaults(c -> c.jitter(ofSeconds(1)))
                .cache("product", c -> c.strategy(Strategy.LOGICAL))
                .build();
        assertThat(settings)
                .isEqualTo(Map.of(
                        "namespace",
                        "shop",
                        "defaults.jitter",
                        ofSeconds(1),
                        "caches.product.strategy",
                        Strategy.LOGICAL));
    }

    @Test
    void reachesEverySetting() {
        Map<String, Object> settings = Settings.builder()
                .namespace("shop")
                .redisTimeout(ofSeconds(1))
                .hotStoreUri("redis://hot")
                .localMemory(4096)
                .defaults(c -> c.strategy(Strategy.MUTEX).ttl(ofSeconds(20)).jitter(1.0))
                .defaults(c -> c.nullTtl(ofSeconds(2)).refreshAt(0.5).reload(CacheSettings.Reload.BACKGROUND))
                .defaults(c -> c.maxStale(CacheSettings.FOREVER).local(CacheSettings.Local.ALL))
                .defaults(c -> c.localSize(2048).maxLag(ofSeconds(3)).shareValues(CacheSettings.Sharing.NEVER))
                .defaults(c -> c.maxWait(ofSeconds(4)).onTimeout(CacheSettings.OnTimeout.FAIL))
                .defaults(c -> c.softTimeout(ofSeconds(7))
                        .maxLoads(5)
                        .settle(ofSeconds(6))
                        .maxValueSize(700)
                        .compressionThreshold(300)
                        .filterRebuild(ofSeconds(11)))
                .defaults(c -> c.hotThreshold(8).hotWindow(ofSeconds(9)).hotStrategy(Strategy.LOGICAL))
                .defaults(c -> c.hotReplicas(10).hotKeys(List.of("a", "b")))
                .build();
        assertThat(LayeredSettings.of(settings).describe("any"))
                .map(setting -> setting.name() + "=" + setting.value())
                .containsExactly(
                        "namespace=shop",
                        "redis.timeout=1s",
                        "hot-store.uri=redis://hot",
                        "local-memory=4KB",
                        "strategy=mutex",
                        "ttl=20s",
                        "jitter=100%",
                        "null-ttl=2s",
                        "refresh-at=50%",
                        "reload=background",
                        "max-stale=forever",
                        "local=all",
                        "local-size=2KB",
                        "max-lag=3s",
                        "share-values=never",
                        "max-wait=4s",
                        "on-timeout=fail",
                        "soft-timeout=7s",
                        "max-loads=5",
                        "settle=6s",
                        "max-value-size=700B",
                        "compression-threshold=300B",
                        "filter-rebuild=11s",
                        "hot.threshold=8",
                        "hot.window=9s",
                        "hot.strategy=logical",
                        "hot.replicas=10",
                        "hot.keys=a, b");
    }
}
