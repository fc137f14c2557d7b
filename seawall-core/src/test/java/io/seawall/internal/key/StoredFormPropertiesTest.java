package io.seawall.internal.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.Codec;
import io.seawall.internal.codec.StandardCodecs;
import io.seawall.internal.value.Samples;
import java.time.Month;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class StoredFormPropertiesTest {

    record Pair(Object left, String right) {}

    private final KeyFormat<Object> keyFormat = KeyFormat.of(Object.class);
    private final Codec<Object> anyCodec = new StandardCodecs(List.of()).of(Object.class);
    private final Codec<String> stringCodec = new StandardCodecs(List.of()).of(String.class);

    @Property(seed = "1", tries = 500)
    void everyStringComesBack(@ForAll("strings") String value) throws Exception {
        assertThat(stringCodec.decode(stringCodec.encode(value))).isEqualTo(value);
    }

    @Property(seed = "2", tries = 300)
    void everyTreeOfJdkValuesComesBack(@ForAll("values") Object value) throws Exception {
        assertThat(anyCodec.decode(anyCodec.encode(value))).isEqualTo(value);
    }

    @Property(seed = "3", tries = 500)
    void aKeyIsReadBackFromItsText(@ForAll("keys") Object key) {
        assertThat(keyFormat.parse(KeyWriter.write(key, Object.class, new KeyClasses())))
                .isEqualTo(key);
    }

    @Property(seed = "4", tries = 20)
    void differentKeysDifferInUtf8(@ForAll("manyKeys") List<Object> keys) {
        Map<String, Object> owners = new HashMap<>();
        for (Object key : keys) {
            String stored = new String(keyFormat.text(key).getBytes(UTF_8), UTF_8);
            assertThat(stored).hasSizeLessThanOrEqualTo(256);
            assertThat(owners.computeIfAbsent(stored, unused -> key)).isEqualTo(key);
        }
    }

    /** Made of the pieces that the formats give a meaning to. */
    @Provide
    Arbitrary<String> strings() {
        return Arbitraries.of(
                        "a",
                        "1",
                        "-",
                        " ",
                        "\n",
                        "\0",
                        "\"",
                        "\\",
                        ",",
                        "=",
                        "[",
                        "]",
                        "{",
                        "}",
                        "(",
                        ")",
                        "?",
                        "null",
                        "true",
                        "array",
                        "海",
                        "\ud83c",
                        "\udf0a",
                        "#sha256:")
                .list()
                .ofMaxSize(4)
                .map(pieces -> String.join("", pieces));
    }

    @Provide
    Arbitrary<Object> values() {
        Arbitrary<Object> leaves = Arbitraries.oneOf(
                strings(),
                Arbitraries.longs(),
                Arbitraries.doubles(),
                Arbitraries.bigDecimals(),
                Arbitraries.of(Samples.scalars()));
        return Arbitraries.recursive(
                () -> leaves,
                part -> Arbitraries.oneOf(
                        leaves,
                        part.list().ofMaxSize(3),
                        part.set().ofMaxSize(3),
                        Arbitraries.maps(strings().filter(UTF_8.newEncoder()::canEncode), part)
                                .ofMaxSize(3)),
                3);
    }

    @Provide
    Arbitrary<Object> keys() {
        Arbitrary<Object> leaves = Arbitraries.oneOf(
                strings(), Arbitraries.longs().between(-2, 11), Arbitraries.of(true, 1.0, '1', '"', ' ', Month.MAY));
        return Arbitraries.recursive(
                () -> leaves,
                part -> Arbitraries.oneOf(
                        leaves,
                        part.injectNull(0.1).list().ofMaxSize(3),
                        part.set().ofMaxSize(2),
                        part.map(Optional::of),
                        Arbitraries.maps(part, part).ofMaxSize(2),
                        Combinators.combine(part, strings()).as(Pair::new)),
                2);
    }

    @Provide
    Arbitrary<List<Object>> manyKeys() {
        return keys().list().ofSize(200);
    }
}
