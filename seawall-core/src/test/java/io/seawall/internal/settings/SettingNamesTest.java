package io.seawall.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.SettingsException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingNamesTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            defaults.maxStale              | product
            Defaults . max_stale           | product
            \uFEFFdefaults.max-stale       | product
            CACHES.PRODUCT.MAX-STALE       | product
            caches.product.max.stale       | product
            caches.shop.v2.max-stale       | shop.v2
            caches.商品.max-stale          | 商品
            caches[a.b].max-stale          | a.b
            caches.[a.b].max-stale         | a.b
            caches[a.hot].max-stale        | a.hot
            caches.hot.max-stale           | hot
            caches.defaults.max-stale      | defaults
            """)
    void readsNamesAsPeopleTypeThem(String name, String cache) {
        assertThat(LayeredSettings.of(Map.of(name, "7s")).forCache(cache).maxStale())
                .hasSeconds(7);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ttl                         | defaults.ttl for all caches, or caches.NAME.ttl
            caches.ttl                  | caches.NAME.ttl
            defaults.namespace          | namespace with no prefix
            caches.a.redis.timeout      | redis.timeout with no prefix
            seawall.defaults.ttl        | leave out "seawall."
            namspace                    | nearest is "namespace"
            default.ttl                 | nearest is "defaults.ttl"
            defaults.max-stael          | nearest is "defaults.max-stale"
            cache.product.ttl           | nearest is "caches.product.ttl"
            caches.product.stratgy      | nearest is "caches.product.strategy"
            caches.product.hot.treshold | nearest is "caches.product.hot.threshold"
            caches[a.b].tll             | nearest is "caches[a.b].ttl"
            caches.product.hot.ttl      | there is no hot.ttl
            """)
    void refusesABadNameWithTheOneThatWasMeant(String name, String fix) {
        assertThatThrownBy(() -> LayeredSettings.of(Map.of(name, "7s")))
                .isInstanceOf(SettingsException.class)
                .hasMessageContainingAll(name, fix);
    }

    @Test
    void readsNestedMapsAndSkipsEmptySections() {
        LayeredSettings settings = LayeredSettings.of(Map.of(
                "redis", Map.of("timeout", "2s"),
                "defaults", "",
                "caches", Map.of("a.b", Map.of("ttl", "1m", "hot", Map.of("keys", List.of(1, 2))))));
        assertThat(settings.redisTimeout()).hasSeconds(2);
        assertThat(settings.cacheNames()).containsExactly("a.b");
        assertThat(settings.forCache("a.b").ttl()).hasMinutes(1);
        assertThat(settings.forCache("a.b").hot().keys()).containsExactly("1", "2");
    }

    @Test
    void refusesAMapThatHoldsItself() {
        Map<String, Object> endless = new HashMap<>();
        endless.put("caches", endless);
        assertThatThrownBy(() -> LayeredSettings.of(endless))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining("at most 16 deep");
    }

    @Test
    void acceptsTwoSpellingsOnlyIfTheyAgree() {
        assertThat(LayeredSettings.of(Map.of("defaults.max-wait", "1m", "defaults.maxWait", "60s"))
                        .forCache("a")
                        .maxWait())
                .hasMinutes(1);
        assertThatThrownBy(() -> LayeredSettings.of(Map.of("defaults.max-wait", "1m", "defaults.maxWait", "2m")))
                .isInstanceOf(SettingsException.class)
                .hasMessageContainingAll("defaults.max-wait", "1m", "2m", "keep one");
    }

    @Test
    void refusesKeysGivenBothAsTextAndByIndex() {
        assertThatThrownBy(() -> LayeredSettings.of(Map.of("defaults.hot.keys", "1", "defaults.hot.keys[0]", "2")))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining("keep one");
    }

    @Test
    void prefersTheCacheNameThatMatchesExactly() {
        LayeredSettings settings = LayeredSettings.of(Map.of("caches.User.ttl", "1m", "caches.user.ttl", "2m"));
        assertThat(settings.forCache("User").ttl()).hasMinutes(1);
        assertThat(settings.forCache("user").ttl()).hasMinutes(2);
        assertThat(settings.forCache("USER").ttl()).hasMinutes(10);
    }
}
