package io.seawall.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.Codec;
import io.seawall.IncompatibleValueException;
import io.seawall.ValueType;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Vector;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** In a rolling deploy, a value of another version of a class is never read with a guessed field. */
@SuppressWarnings("JdkObsolete")
class TwoVersionsTest {
    /** The old version's field and its value, and the new version's fields. */
    record Change(String before, String value, String after) {}

    private static final List<Change> CHANGES = List.of(
            new Change("int price", "80", "int cents"),
            new Change("int price", "80", "int price, boolean sold"),
            new Change("int price", "80", "int price, String note"),
            new Change("int price", "80", "int price, Optional<String> note"),
            new Change("int price", "80", "String price"),
            new Change("int price", "0", "boolean price"),
            new Change("int price", "0", "Thread.State price"),
            new Change("int price", "80", "Money price"),
            new Change("String price", "\"80\"", "long price"),
            new Change("String price", "\"80\"", "Money price"),
            new Change("String price", "\"\"", "Long price"),
            new Change("String price", "\"\"", "java.time.LocalDate price"),
            new Change("Integer price", "null", "int price"),
            new Change("double price", "0.8", "long price"),
            new Change("long created", "1700000000000L", "java.time.Instant created"),
            new Change("List<String> ids", "List.of(\"1\")", "List<Long> ids"),
            new Change("String ids", "\"1\"", "List<String> ids"),
            new Change("Map<String, Long> price", "Map.of()", "Money price"),
            new Change("String name", "\"tea\"", "Name name"),
            new Change("List<String> ids", "new ArrayList<>(List.of(\"1\"))", "Page ids"),
            new Change("List<String> ids", "new ArrayList<>(List.of(\"1\"))", "Window ids"),
            new Change("Map<String, Long> price", "new LinkedHashMap<>()", "Reply price"),
            new Change("Money price", "new Money(80)", "Hiding price"));

    private static final String PARTS = """
            record Money(long cents) {}
            record Name(String text) {}
            static class Page extends ArrayList<String> { long total; }
            static class Reply extends HashMap<String, Long> { int code; }
            static class Window extends AbstractList<String> {
                List<String> rows = new ArrayList<>();
                long total;
                public String get(int i) { return rows.get(i); }
                public int size() { return rows.size(); }
                public boolean add(String row) { return rows.add(row); }
            }
            static class Amount { long cents; }
            static class Hiding extends Amount { long cents; }
            """;

    private static final List<String> KINDS = List.of("Record", "Plain", "Serial", "SerialRecord");

    private static SourceLoader before;
    private static SourceLoader after;
    private static StandardCodecs oldNode;
    private static StandardCodecs newNode;

    @BeforeAll
    static void compileBothVersions(@TempDir Path directory) throws IOException {
        before = new SourceLoader(SourceLoader.compile(directory.resolve("before"), source(true)));
        after = new SourceLoader(SourceLoader.compile(directory.resolve("after"), source(false)));
        oldNode = before.within(() -> new StandardCodecs(List.of("shop")));
        newNode = after.within(() -> new StandardCodecs(List.of("shop")));
    }

    private static String source(boolean old) {
        StringBuilder source =
                new StringBuilder("package shop; import java.util.*; import java.io.*; public class V {" + PARTS);
        for (int i = 0; i < CHANGES.size(); i++) {
            Change change = CHANGES.get(i);
            String components = old ? change.before() : change.after();
            String fields = old
                    ? change.before() + " = " + change.value()
                    : change.after().replaceAll("(?<=price), ", "; ");
            source.append("""
                    record Record#(%1$s) {}
                    record SerialRecord#(%1$s) implements Serializable {}
                    static class Plain# { %2$s; }
                    static class Serial# implements Serializable { static final long serialVersionUID = 1; %2$s; }
                    """.formatted(components, fields).replace("#", String.valueOf(i)));
            if (old) {
                source.append(
                        "public static Object[] of#() { return new Object[] {new Record#(%1$s), new Plain#(), new Serial#(), new SerialRecord#(%1$s)}; }\n"
                                .formatted(change.value())
                                .replace("#", String.valueOf(i)));
            }
        }
        return source.append(
                        old
                                ? "public static class Moved implements Serializable { static final long serialVersionUID = 1; } public enum Size { S, XL } public static class Gone {}"
                                : "static class Base implements Serializable { int version; } static class Moved extends Base { static final long serialVersionUID = 1; } enum Size { S }")
                .append('}')
                .toString();
    }

    static IntStream changes() {
        return IntStream.range(0, CHANGES.size());
    }

    @ParameterizedTest
    @MethodSource("changes")
    void aChangedFieldIsNotGuessedInEitherForm(int change) throws Exception {
        Method samples = before.loadClass("shop.V").getMethod("of" + change);
        Object[] values = (Object[]) samples.invoke(null);
        assertThat(values).hasSameSizeAs(KINDS);
        for (Object value : values) {
            Codec<Object> writer = oldNode.of(value.getClass());
            Codec<Object> reader = newNode.of(after.loadClass(value.getClass().getName()));
            byte[] json = writer.encode(value);
            byte[] binary = oldNode.of(Object.class).encode(value);
            assertThat(JavaFormat.isFormOf(json)).isFalse();
            assertThat(JavaFormat.isFormOf(binary)).isTrue();

            for (byte[] stored : List.of(json, binary)) {
                assertThat(writer.decode(stored)).hasSameClassAs(value);
                assertThatThrownBy(() -> reader.decode(stored), "%s in %s", CHANGES.get(change), value.getClass())
                        .isInstanceOf(IncompatibleValueException.class);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("changes")
    void anotherCodecIsNotGivenAChangedClassWhereverItIs(int change) throws Exception {
        Codec<Object> lenient = new Codec<>() {
            @Override
            public byte[] encode(Object value) {
                return new byte[] {'\n', ','};
            }

            @Override
            public Object decode(byte[] bytes) {
                return bytes;
            }
        };
        Codec<Object> writer = new VersionedCodec(lenient, oldNode.trusted());
        Codec<Object> reader = new VersionedCodec(lenient, newNode.trusted());
        record Result(Object data) {}

        for (Object value :
                (Object[]) before.loadClass("shop.V").getMethod("of" + change).invoke(null)) {
            for (Object root : List.of(value, new Result(Map.of("rows", List.of(1, Optional.of(value)))))) {
                byte[] stored = writer.encode(root);

                assertThat(writer.decode(stored)).isEqualTo(lenient.encode(root));
                assertThatThrownBy(() -> reader.decode(stored)).isInstanceOf(IncompatibleValueException.class);
            }
        }
        assertThat(reader.decode(writer.encode(
                        before.loadClass("shop.V$Gone").getConstructor().newInstance())))
                .isEqualTo(lenient.encode(""));
    }

    @Test
    void aNewSuperclassAGoneClassAndAGoneConstantAreAnotherVersion() throws Exception {
        for (Object value : List.of(
                before.loadClass("shop.V$Moved").getConstructor().newInstance(),
                before.loadClass("shop.V$Gone").getConstructor().newInstance(),
                before.loadClass("shop.V$Size").getEnumConstants()[1])) {
            byte[] stored = oldNode.of(Object.class).encode(value);

            assertThatThrownBy(() -> newNode.of(Object.class).decode(stored))
                    .isInstanceOf(IncompatibleValueException.class);
        }
    }

    @Test
    void aListOfAnotherElementTypeIsAnotherVersion() throws Exception {
        byte[] stored = oldNode.of(new ValueType<List<Long>>() {}).encode(new Vector<>(List.of(1L)));

        assertThat(newNode.of(new ValueType<List<Number>>() {}).decode(stored)).containsExactly(1L);
        assertThatThrownBy(() -> newNode.of(new ValueType<List<String>>() {}).decode(stored))
                .isInstanceOf(IncompatibleValueException.class);
        assertThatThrownBy(() -> newNode.of(String.class).decode(stored))
                .isInstanceOf(IncompatibleValueException.class);
    }

    @Test
    void bytesThatAreCutShortAreDamagedAndNotAnotherVersion() throws Exception {
        Codec<List<String>> codec = oldNode.of(new ValueType<List<String>>() {});
        for (List<String> value : List.of(new ArrayList<>(List.of("a")), new Vector<>(List.of("a")))) {
            byte[] stored = codec.encode(value);
            for (int length = 0; length < stored.length; length++) {
                byte[] cut = Arrays.copyOf(stored, length);

                assertThatThrownBy(() -> codec.decode(cut), "%d bytes", length).isInstanceOf(IOException.class);
            }
        }
    }
}
