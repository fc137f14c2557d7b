package io.seawall.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The text that a fleet stores for a setting. */
class StoredSettingsTest {

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"NAMESPACE", "HOT_STORE_URI"})
    void everySettingReadsBackAsTheSameValue(Setting setting) {
        for (Object value : samplesOf(setting)) {
            assertReadsBack(Map.of(new Name(null, setting).toString(), value));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"商品", "shop.v2", "shop.hot", "hot", "[x]", " padded ", "Mixed Case", "a]b"})
    void everyCacheNameReadsBack(String cache) {
        assertReadsBack(Map.of("caches[" + cache + "].strategy", "logical"));
    }

    private static void assertReadsBack(Map<String, ?> typed) {
        assertThat(read(SettingsText.canonical(typed))).hasSize(1).isEqualTo(read(typed));
    }

    private static Map<Name, Object> read(Map<String, ?> settings) {
        Problems problems = new Problems();
        Map<Name, Object> values = LayerReader.read(settings, problems);
        problems.throwIfAny();
        return values;
    }

    private static List<?> samplesOf(Setting setting) {
        return switch (setting) {
            case STRATEGY, HOT_STRATEGY -> List.of("REFRESH_AHEAD", "plain", "logical", "mutex");
            case JITTER -> List.of("0", "100%", 0.125, "1m30s");
            case REFRESH_AT -> List.of(1.0 / 3, "0.001%", "99.9%");
            case RELOAD -> List.of("caller", "Background");
            case MAX_STALE -> List.of("forever", 0, "PT1H");
            case LOCAL -> List.of("all", "hot", false);
            case LOCAL_SIZE, MAX_VALUE_SIZE, COMPRESSION_THRESHOLD -> List.of("1B", "1.5 mb", "1025KB");
            case LOCAL_MEMORY -> List.of("1B", "1.5 gb", "12.5%", 0.25);
            case SHARE_VALUES -> List.of(true, false, "by_type");
            case ON_TIMEOUT -> List.of("load", "FAIL");
            case MAX_LOADS, HOT_THRESHOLD, HOT_REPLICAS -> List.of(1, "1,000");
            case HOT_KEYS -> List.of(List.of(), List.of(1, 2), List.of("a,b", " c", "\"d\"", "[1,2]", "e\nf"));
            default -> List.of("1ms", "1.5h", Duration.ofDays(3650));
        };
    }
}
