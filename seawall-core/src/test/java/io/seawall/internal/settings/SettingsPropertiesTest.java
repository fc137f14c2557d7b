package io.seawall.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.Settings;
import io.seawall.SettingsException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.LongRange;

class SettingsPropertiesTest {

    @Property(seed = "1", tries = 300)
    void aPrintedDurationReadsBack(@ForAll @LongRange(max = 3650 * 86_400_000L) long millis) {
        Duration duration = Duration.ofMillis(millis);
        assertThat(Durations.parse(Durations.print(duration))).isEqualTo(duration);
        assertThat(Durations.parse(duration.toString())).isEqualTo(duration);
    }

    @Property(seed = "2", tries = 300)
    void aPrintedSizeReadsBack(@ForAll @LongRange(min = 1, max = 1L << 40) long bytes) {
        assertThat(Size.parse(new Size(bytes).toString(), "1024GB").bytes()).isEqualTo(bytes);
    }

    @Property(seed = "3", tries = 300)
    void printedKeysReadBack(@ForAll("keyLists") List<String> keys) {
        assertThat(KeyLists.parse(KeyLists.print(keys))).isEqualTo(keys);
    }

    @Property(seed = "4", tries = 300)
    void theBuilderReachesACacheOfAnyName(@ForAll("scraps") String name) {
        String cache = "c" + name;
        LayeredSettings settings = LayeredSettings.of(Settings.builder()
                .cache(cache, c -> c.ttl(Duration.ofSeconds(7)))
                .build());
        assertThat(settings.cacheNames()).containsExactly(cache);
        assertThat(settings.forCache(cache).ttl()).hasSeconds(7);
    }

    @Property(seed = "5", tries = 1000)
    void anyValueIsUsableOrRefusedByName(@ForAll Setting setting, @ForAll("scraps") String value) {
        String name = new Name(null, setting).toString();
        try {
            assertThat(LayeredSettings.of(Map.of(name, value)).forCache("a").ttl())
                    .isPositive();
        } catch (SettingsException e) {
            assertThat(e).hasMessageContaining(name);
        }
    }

    @Property(seed = "6", tries = 500)
    void anyNameIsUsableOrRefusedOnOneLine(@ForAll("scraps") String name) {
        try {
            assertThat(LayeredSettings.of(Map.of(name, "7s")).forCache("a").ttl())
                    .isPositive();
        } catch (SettingsException e) {
            assertThat(e.getMessage()).hasLineCount(2);
        }
    }

    @Provide
    Arbitrary<List<String>> keyLists() {
        return scraps().list().uniqueElements().ofMaxSize(6);
    }

    @Provide
    Arbitrary<String> scraps() {
        return Arbitraries.of(
                        "caches.",
                        "defaults.",
                        "hot",
                        "null",
                        "keys",
                        "ttl",
                        ".",
                        "[",
                        "]",
                        "\"",
                        "'",
                        "\\",
                        ",",
                        "，",
                        " ",
                        "\n",
                        "0",
                        "7",
                        "99999999999",
                        "-",
                        "%",
                        "s",
                        "d",
                        "MB",
                        "PT",
                        "商")
                .list()
                .ofMinSize(1)
                .ofMaxSize(6)
                .map(parts -> String.join("", parts));
    }
}
