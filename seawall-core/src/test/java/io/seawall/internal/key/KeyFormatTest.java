package io.seawall.internal.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.CodecException;
import io.seawall.internal.reflect.Scalar;
import io.seawall.internal.value.Samples;
import java.math.BigInteger;
import java.net.URI;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeyFormatTest {

    record Pair(String second, String first) {}

    record Query(int page, DayOfWeek day, List<LocalDate> dates, Map<Month, Long> limits, Optional<UUID> user) {}

    record Wrapper(Object content) {}

    /** Shaped like the key that Spring makes from a method's arguments. */
    static final class Arguments {
        private final Object[] values;
        private final transient int hash;

        Arguments(Object... values) {
            this.values = values;
            this.hash = Arrays.deepHashCode(values);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Arguments arguments && Arrays.deepEquals(values, arguments.values);
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    static final class Anonymous {}

    private final KeyFormat<Object> any = KeyFormat.of(Object.class);

    @Test
    void aDeclaredTypeIsWrittenPlainly() {
        assertText(String.class, "商品 \"42\", [x]", "商品 \"42\", [x]");
        assertText(String.class, "", "");
        assertText(Long.class, 42L, "42");
        assertText(int.class, -7, "-7");
        assertText(DayOfWeek.class, DayOfWeek.MONDAY, "MONDAY");
        assertText(LocalDate.class, LocalDate.of(2030, 1, 31), "2030-01-31");
        assertText(long[].class, new long[] {1, 2}, "[1,2]");
        assertText(Pair.class, new Pair("a,b", "c"), "[\"a,b\",\"c\"]");
        assertText(Pair.class, new Pair("a", "b,c"), "[\"a\",\"b,c\"]");
        assertText(Pair.class, new Pair(null, "null"), "[null,\"null\"]");
        assertText(
                Query.class,
                new Query(2, DayOfWeek.FRIDAY, List.of(LocalDate.EPOCH), Map.of(Month.MAY, 5L), Optional.empty()),
                "[2,FRIDAY,[1970-01-01],{MAY=5},Optional[]]");
    }

    @Test
    void anOpenTypeNamesWhatCouldBeMistaken() {
        assertText(Object.class, 42L, "42");
        assertText(Object.class, "42", "\"42\"");
        assertText(Object.class, "true", "\"true\"");
        assertText(Object.class, "user:商品", "user:商品");
        assertText(Object.class, Month.MAY, "java.time.Month(MAY)");
        assertText(Object.class, LocalDate.EPOCH, "LocalDate(1970-01-01)");
        assertText(Object.class, Double.valueOf("2e23"), "Double(2.0E23)");
        assertText(Object.class, new Pair("a", "b"), Pair.class.getName() + "[\"a\",\"b\"]");
        assertText(Object.class, new Arguments(1L, "a"), Arguments.class.getName() + "[[1,\"a\"]]");
    }

    static Stream<Object> scalars() {
        return Samples.scalars().stream();
    }

    @ParameterizedTest
    @MethodSource("scalars")
    @SuppressWarnings("unchecked")
    void everyScalarIsReadBack(Object key) {
        KeyFormat<Object> exact =
                KeyFormat.of((Class<Object>) Scalar.of(key.getClass()).type());

        assertThat(exact.parse(exact.text(key))).isEqualTo(key);
        assertThat(any.text(any.parse(any.text(key)))).isEqualTo(any.text(key));
    }

    @Test
    void wholeNumbersOfAnyWidthAreOneKey() {
        assertThat(Stream.of((byte) 42, (short) 42, 42, 42L, BigInteger.valueOf(42))
                        .map(any::text))
                .containsOnly("42");
    }

    @Test
    void setsAndMapsIgnoreTheirOrder() {
        Map<String, Integer> map = new LinkedHashMap<>();
        map.put("b", 2);
        map.put("a", 1);

        assertThat(any.text(new LinkedHashSet<>(List.of("b", "a")))).isEqualTo("{\"a\",\"b\"}");
        assertThat(any.text(map)).isEqualTo("{\"a\"=1,\"b\"=2}");
        assertThat(any.text(Set.of())).isNotEqualTo(any.text(Map.of()));
    }

    @Test
    void longTextBecomesAPrefixAndADigestThatNoOtherKeyHas() {
        KeyFormat<String> format = KeyFormat.of(String.class);
        String shortened = format.text("k".repeat(257));

        assertThat(format.text("k".repeat(256))).isEqualTo("k".repeat(256));
        assertThat(shortened)
                .isEqualTo(
                        "k".repeat(128) + "#sha256:7a19f0bb33959fbce5f4215eaf1afe826ab33bef15bac3b57d85467e9201c96d");
        assertThat(format.text("k".repeat(258))).isNotEqualTo(shortened);
        assertThat(format.text(shortened)).isNotEqualTo(shortened);
        assertThatThrownBy(() -> format.parse(shortened)).hasMessageContaining("Give the whole key");
    }

    @Test
    void loneSurrogatesStayApartInUtf8() {
        KeyFormat<String> format = KeyFormat.of(String.class);

        assertThat(Stream.of("a\ud800", "a\ud801", "a\udc00", "a?", "a\ufffd")
                        .map(key -> new String(format.text(key).getBytes(UTF_8), UTF_8)))
                .doesNotHaveDuplicates();
        assertThat(format.text("🌊")).isEqualTo("🌊");
    }

    @Test
    void aTypeWithNoStableFormIsRefusedAtOnce() {
        record Holder(Anonymous part) {}

        for (Class<?> type : List.of(Anonymous.class, Anonymous[].class, Holder.class, StringBuilder.class)) {
            assertThatThrownBy(() -> KeyFormat.of(type))
                    .isInstanceOf(CodecException.class)
                    .hasMessageContainingAll("cannot be a cache key", "Use its id");
        }
    }

    @Test
    void anObjectWithNoStableFormIsRefusedWhenItArrives() {
        List<Object> cyclic = new ArrayList<>();
        cyclic.add(cyclic);
        Runnable lambda = () -> {};

        for (Object key : List.of(new Object(), new Anonymous(), new Wrapper(new Anonymous()), lambda, cyclic)) {
            assertThatThrownBy(() -> any.text(key))
                    .isInstanceOf(CodecException.class)
                    .hasMessageContainingAll("cannot be a cache key", "Use its id");
        }
    }

    @Test
    @SuppressWarnings("deprecation")
    void illFormedLocalesAreRefusedInsteadOfSharingAKey() {
        assertThatThrownBy(() -> any.text(new Locale("zh_CN")))
                .isInstanceOf(CodecException.class)
                .hasMessageContaining("forLanguageTag");
    }

    @Test
    void typedKeysMayHaveSpacesAndOtherLetterCase() {
        assertThat(KeyFormat.of(Long.class).parse(" 42 ")).isEqualTo(42L);
        assertThat(KeyFormat.of(DayOfWeek.class).parse("monday")).isEqualTo(DayOfWeek.MONDAY);
        assertThat(KeyFormat.of(Pair.class).parse("[ a b , \"c\" ]")).isEqualTo(new Pair("a b", "c"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "null", "a", "[\"a\"]", "[a,b,c]", "[a,b", "[\"a,b]", "[a,b]c", "no.Such[a,b]"})
    void textThatIsNoKeyIsRefusedWithTheFix(String text) {
        assertThatThrownBy(() -> KeyFormat.of(Pair.class).parse(text))
                .isInstanceOf(CodecException.class)
                .hasMessageContainingAll("is not a key of type", "Write it as");
    }

    @Test
    void aMistypedScalarIsNamed() {
        assertThatThrownBy(() -> KeyFormat.of(Long.class).parse("4x")).hasMessageContaining("4x is not a Long");
        assertThatThrownBy(() -> KeyFormat.of(Month.class).parse("Mai")).hasMessageContaining("JANUARY");
    }

    @Test
    void onlyImmutableKeysWithPlainEqualityIdentifyThemselves() {
        record Name(String text) {
            @Override
            public boolean equals(Object other) {
                return other instanceof Name name && text.equalsIgnoreCase(name.text);
            }

            @Override
            public int hashCode() {
                return text.length();
            }
        }

        assertThat(List.of("a", 1, 1L, Month.MAY, new UUID(1, 2), new Pair("a", null), new Wrapper(new Wrapper(1))))
                .allMatch(any::identifiesItself);
        assertThat(List.of(
                        new int[0],
                        List.of(1),
                        Date.from(Instant.EPOCH),
                        URI.create("https://EXAMPLE.com"),
                        new Arguments(1),
                        new Name("a"),
                        new Wrapper(new ArrayList<>())))
                .noneMatch(any::identifiesItself);
    }

    private static <K> void assertText(Class<K> type, K key, String text) {
        assertThat(KeyFormat.of(type).text(key)).isEqualTo(text);
        assertThat(KeyFormat.of(type).parse(text)).isEqualTo(key);
    }
}
