package io.seawall.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.CacheSettings;
import io.seawall.SettingsException;
import io.seawall.admin.Layer;
import io.seawall.admin.SettingInForce;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingValuesTest {

    @ParameterizedTest
    @ValueSource(strings = {"90m", " 90 MIN ", "90 minutes", "1h30m", "1h 30m", "1.5h", "PT1H30M", "pt90m", "９０ｍ\r"})
    void readsADurationInEveryUsualForm(String typed) {
        assertThat(with("ttl", typed).ttl()).isEqualTo(Duration.ofMinutes(90));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ttl            | 3650d         | 3650d
            null-ttl       | 0             | 0
            max-stale      | FOREVER       | forever
            jitter         | 0             | 0%
            jitter         | 0.07          | 7%
            jitter         | 100 %         | 100%
            jitter         | 30 sec        | 30s
            refresh-at     | .8            | 80%
            refresh-at     | 62.5％        | 62.5%
            local-size     | 64 mb         | 64MB
            local-size     | 64MiB         | 64MB
            local-size     | 1.5g          | 1536MB
            max-value-size | 900 bytes     | 900B
            strategy       | refresh_ahead | refresh-ahead
            strategy       | Refresh Ahead | refresh-ahead
            local          | off           | none
            share-values   | TRUE          | always
            share-values   | no            | never
            share-values   | by type       | by-type
            hot.threshold  | 10,000        | 10000
            max-loads      | AUTO          | auto
            max-loads      | 1,000         | 1000
            soft-timeout   | 0.25 s        | 250ms
            soft-timeout   | None          | none
            soft-timeout   | off           | none
            soft-timeout   | 0             | none
            """)
    void readsValuesAsPeopleTypeThem(String name, String typed, String clean) {
        assertThat(LayeredSettings.of(Map.of("defaults." + name, typed)).describe("any"))
                .contains(new SettingInForce(name, clean, Layer.STARTUP));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ttl            | 600                    | write 600s or 600ms
            ttl            | 0                      | more than zero
            ttl            | -5s                    | cannot be negative
            ttl            | PT-5S                  | cannot be negative
            ttl            | 3651d                  | 3650d
            ttl            | 99999999999999999999d  | 3650d
            ttl            | 0.5ms                  | 1ms
            ttl            | 1h30                   | such as 500ms
            ttl            | 1 month                | such as 500ms
            ttl            | P1M                    | such as 500ms
            ttl            | forever                | such as 500ms
            ttl            | ''                     | such as 500ms
            jitter         | 1                      | such as 10%
            jitter         | 10                     | such as 10%
            jitter         | 101%                   | such as 10%
            refresh-at     | 75                     | such as 75%
            refresh-at     | 0                      | such as 75%
            refresh-at     | 100%                   | such as 75%
            local-size     | 64                     | with its unit
            local-size     | 0MB                    | from 1B
            max-value-size | 513MB                  | to 512MB
            max-loads      | 0                      | from 1 to
            max-loads      | 1.5                    | whole number
            max-loads      | 4294967297             | whole number
            max-loads      | automatic              | or auto
            soft-timeout   | 100                    | write 100s or 100ms
            soft-timeout   | -1s                    | cannot be negative
            soft-timeout   | on                     | such as 500ms
            local          | true                   | hot, all, none
            hot.strategy   | auto                   | one of plain, mutex, refresh-ahead, logical
            hot.keys       | a, (b, c               | never closed
            hot.keys       | "a, b                  | never closed
            hot.keys       | "a" b                  | put a comma
            """)
    void refusesABadValueWithItsNameAndTheFix(String name, String typed, String fix) {
        assertThatThrownBy(() -> with(name, typed))
                .isInstanceOf(SettingsException.class)
                .hasMessageContainingAll("defaults." + name, "= \"" + typed + "\"", fix);
    }

    @Test
    void takesObjectsAsWellAsText() {
        assertThat(with("settle", Duration.ofSeconds(2)).settle()).hasSeconds(2);
        assertThat(with("max-lag", 0).maxLag()).isZero();
        assertThat(with("jitter", 0.0001).jitter()).hasMillis(60);
        assertThat(with("max-loads", 8L).maxLoads()).isEqualTo(8);
        assertThat(with("max-loads", 8L).adaptsLoadLimit()).isFalse();
        assertThat(with("max-loads", "auto").adaptsLoadLimit()).isTrue();
        assertThat(with("soft-timeout", Duration.ofMillis(5)).softTimeout()).hasMillis(5);
        assertThat(with("soft-timeout", false).softTimeout()).isZero();
        assertThat(with("share-values", false).shareValues()).isEqualTo(CacheSettings.Sharing.NEVER);
        assertThat(with("max-stale", CacheSettings.FOREVER).maxStale()).isEqualTo(CacheSettings.FOREVER);
    }

    @Test
    void splitsKeysAtCommasAndLinesButNotInsideQuotesOrBrackets() {
        String typed = " 1, 2，商品\r\n\r\n\"a,b\", 'c, d',[\"x],\",1], (3,4), o'brien, 1,";
        assertThat(with("hot.keys", typed).hot().keys())
                .containsExactly("1", "2", "商品", "a,b", "c, d", "[\"x],\",1]", "(3,4)", "o'brien");
    }

    @Test
    void takesEachKeyOfACollectionAsItIs() {
        assertThat(with("hot.keys", List.of(42L, "a,b", " c")).hot().keys()).containsExactly("42", "a,b", " c");
    }

    @Test
    void ordersIndexedKeysByTheirNumbers() {
        Map<String, ?> typed = Map.of(
                "caches.c.hot.keys[10]", "z", "caches.c.hot.keys[2]", "a,b", "caches.c.hot.keys", Map.of("0", 7));
        assertThat(LayeredSettings.of(typed).forCache("c").hot().keys()).containsExactly("7", "a,b", "z");
    }

    @Test
    void takesTenThousandKeysAndNoMore() {
        assertThat(with("hot.keys", IntStream.range(0, 10_000).boxed().toList())
                        .hot()
                        .keys())
                .hasSize(10_000);
        assertThatThrownBy(() ->
                        with("hot.keys", IntStream.range(0, 10_001).boxed().toList()))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining("at most 10000")
                .message()
                .hasSizeLessThan(400);
    }

    @Test
    void refusesASettingWithNoValue() {
        assertThatThrownBy(() -> with("ttl", null))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining("defaults.ttl");
    }

    private static CacheSettings with(String name, Object value) {
        Map<String, Object> settings = new HashMap<>();
        settings.put("defaults." + name, value);
        return LayeredSettings.of(settings).forCache("any");
    }
}
