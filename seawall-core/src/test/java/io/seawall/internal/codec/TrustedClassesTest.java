package io.seawall.internal.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.seawall.Codec;
import io.seawall.IncompatibleValueException;
import io.seawall.admin.MixedCodecs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Stored bytes cannot make a node initialise a class that it does not trust, which must come before building one. Each
 * class of the package {@code library} only notes that it was initialised. Writer and reader have their own copies.
 */
class TrustedClassesTest {
    private static final String SHOP = """
            package shop;
            import java.io.*;
            import java.lang.reflect.*;
            import java.util.*;
            import library.Library;
            public class Shop {
                public static final List<String> INITIALISED = new ArrayList<>();
                public static class Payment implements Serializable {}
                public static class Cash extends Payment {}
                public record Wrapper(Object held) {}
                public record Priced(Library.Money price) {}
                public static class Service { public Library.Serial client; public Library.Plain helper; }
                public record Exporter(FileOutputStream out) {}
                public record Handler() implements InvocationHandler, Serializable {
                    public Object invoke(Object proxy, Method method, Object[] arguments) { return null; }
                }
                public static Map<String, Object> samples() {
                    ClassLoader loader = Shop.class.getClassLoader();
                    Service service = new Service();
                    service.client = new Library.Serial();
                    Map<String, Object> all = new HashMap<>();
                    all.put("serializable", new Library.Serial());
                    all.put("externalizable", new Library.External());
                    all.put("plain", new Library.Plain());
                    all.put("record", new Library.Rec(1));
                    all.put("enum", Library.Kind.ONE);
                    all.put("subclass of a declared type", new Library.Cheque());
                    all.put("in a list", new Vector<>(List.of(new Library.Serial())));
                    all.put("as a key", Map.of(new Library.Serial(), 1));
                    all.put("in an optional", Optional.of(new Library.Plain()));
                    all.put("in a trusted record", new Wrapper(new Library.Rec(1)));
                    all.put("in a trusted service", service);
                    all.put("array", new Library.Serial[][] {{}});
                    all.put("class", Library.Serial.class);
                    all.put("array class", Library.Plain[].class);
                    all.put("enum set", EnumSet.noneOf(Library.Kind.class));
                    all.put("lambda", Library.Serial.lambda());
                    all.put("proxy's interface", Proxy.newProxyInstance(loader, new Class<?>[] {Library.Face.class}, new Handler()));
                    all.put("proxy's handler", Proxy.newProxyInstance(loader, new Class<?>[] {Comparable.class}, new Library.Serial()));
                    return all;
                }
                public static Object priced() { return new Priced(new Library.Money()); }
            }
            """;

    private static final String LIBRARY = """
            package library;
            import java.io.*;
            import java.lang.reflect.*;
            import shop.Shop;
            public class Library {
                public static class Serial implements Serializable, InvocationHandler {
                    static { Shop.INITIALISED.add("Serial"); }
                    public Object invoke(Object proxy, Method method, Object[] arguments) { return null; }
                    public static Object lambda() { return (Runnable & Serializable) () -> {}; }
                }
                public static class External implements Externalizable {
                    static { Shop.INITIALISED.add("External"); }
                    public void writeExternal(ObjectOutput out) {}
                    public void readExternal(ObjectInput in) {}
                }
                public static class Plain { static { Shop.INITIALISED.add("Plain"); } }
                public record Rec(int number) { static { Shop.INITIALISED.add("Rec"); } }
                public enum Kind { ONE; static { Shop.INITIALISED.add("Kind"); } }
                public static class Cheque extends Shop.Payment { static { Shop.INITIALISED.add("Cheque"); } }
                public interface Face { boolean NOTED = Shop.INITIALISED.add("Face"); default void face() {} }
                public static class Money implements Serializable {}
            }
            """;

    private static Path compiled;
    private static SourceLoader writerClasses;
    private static Codec<Object> binaryWriter;
    private static Codec<Object> mixedWriter;

    private SourceLoader readerClasses;

    @BeforeAll
    static void compile(@TempDir Path directory) throws IOException {
        compiled = SourceLoader.compile(directory, SHOP, LIBRARY);
        writerClasses = new SourceLoader(compiled);
        binaryWriter = new StandardCodecs(List.of()).of(Object.class);
        mixedWriter = MixedCodecs.trusting(List.of()).of(Object.class, () -> Object.class, true);
    }

    @BeforeEach
    void startReader() throws IOException {
        readerClasses = new SourceLoader(compiled);
    }

    @AfterEach
    void stopReader() throws IOException {
        readerClasses.close();
    }

    static Stream<String> ways() throws Exception {
        return samples().keySet().stream().sorted();
    }

    @ParameterizedTest
    @MethodSource("ways")
    void aClassOutsideTheSetIsNotInitialised(String way) throws Exception {
        Object value = samples().get(way);
        List<byte[]> forms = List.of(binaryWriter.encode(value), mixedWriter.encode(value));
        Codec<Object> reader = reader("shop");

        for (byte[] stored : forms) {
            assertThatThrownBy(() -> reader.decode(stored)).isInstanceOf(IncompatibleValueException.class);
        }
        assertThat(catchThrowable(() -> reader.decode(plainSerialization(value))))
                .isNotNull();
        assertThat(initialised()).isEmpty();

        // The bytes were good: a node that trusts the library reads them.
        for (byte[] stored : forms) {
            assertThat(reader("shop", "library").decode(stored)).isNotNull();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "@library.Library$Plain\n{}",
                "@library.Library$Kind\n\"ONE\"",
                "@library.Library$Plain[]\n[{}]",
                "@java.util.List<library.Library$Plain>\n[{}]",
                "@java.util.Map<library.Library$Kind, java.lang.Long>\n{\"ONE\":1}",
                "@java.util.Optional<java.util.List<library.Library$Rec>>\n[{\"number\":1}]",
                "@shop.Shop$Service\n{\"client\":{},\"helper\":{}}",
                "@shop.Shop$Payment\n[\"library.Library$Cheque\",{}]",
                "@shop.Shop$Wrapper\n{\"held\":[\"library.Library$Plain\",{}]}",
                "@shop.Shop$Wrapper\n{\"held\":{\"@type\":\"library.Library$Plain\"}}",
                "@java.lang.Class\n\"library.Library$Plain\"",
                "@java.util.Map<java.lang.Class, java.lang.Long>\n{\"library.Library$Plain\":1}",
                "@shopping.Cart\n{}",
                "@\n{}",
                "@java.util.List<\n[]"
            })
    void aTypeNameLeadsToNoOtherClass(String stored) throws Exception {
        Codec<Object> reader = reader("shop");

        assertThatThrownBy(() -> reader.decode(stored.getBytes(UTF_8))).isInstanceOf(IncompatibleValueException.class);
        assertThat(initialised()).isEmpty();
    }

    @Test
    void aTypeNameOpensNoFile(@TempDir Path directory) throws Exception {
        Path file = directory.resolve("made");
        Codec<Object> reader = reader("shop");

        for (String stored : List.of("@java.util.Formatter\n\"%s\"", "@shop.Shop$Exporter\n{\"out\":\"%s\"}")) {
            assertThatThrownBy(() -> reader.decode(stored.formatted(file).getBytes(UTF_8)))
                    .isInstanceOf(IncompatibleValueException.class);
        }
        assertThat(Files.exists(file)).isFalse();
    }

    @Test
    void aNodeReadsAClassOnceItHasWrittenIt() throws Exception {
        byte[] stored = binaryWriter.encode(samples().get("serializable"));
        Codec<Object> reader = reader();
        assertThatThrownBy(() -> reader.decode(stored))
                .hasMessageContainingAll("library.Library$Serial", "does not trust");

        Object own = readerClasses
                .loadClass("library.Library$Serial")
                .getConstructor()
                .newInstance();
        reader.encode(own);

        assertThat(reader.decode(stored)).hasSameClassAs(own);
    }

    @Test
    void aDeclaredTypeBringsItsSubtypesAndATrustedRecordItsData() throws Exception {
        Object cash = writerClasses.loadClass("shop.Shop$Cash").getConstructor().newInstance();
        Object priced = writerClasses.loadClass("shop.Shop").getMethod("priced").invoke(null);

        assertThat(reader().decode(binaryWriter.encode(cash)).getClass().getName())
                .isEqualTo("shop.Shop$Cash");
        assertThat(reader("shop").decode(binaryWriter.encode(priced)))
                .asString()
                .startsWith("Priced");
        assertThat(reader("shop").decode(mixedWriter.encode(priced))).asString().startsWith("Priced");
    }

    @Test
    void aFewBytesCannotAskForALargeArray() throws Exception {
        byte[] stored = binaryWriter.encode(new long[0]);
        ByteBuffer.wrap(stored).putInt(stored.length - Integer.BYTES, 50_000_000);

        assertThatThrownBy(() -> reader().decode(stored)).hasMessageContaining("REJECTED");
    }

    @Test
    void aCopyCannotGoAroundAClassesOwnChecks() throws Exception {
        Copy copy = new Copy(KeptValuesTest.Packed.class, new Object[0]);

        assertThatThrownBy(() -> Graphs.copy(copy, Object.class)).hasMessageContaining("not a plain class");
    }

    @Test
    void changedBytesEndInAValueOrAnException() throws Exception {
        Random random = new Random(1);
        Codec<Object> reader = reader("shop");
        for (String way : ways().toList()) {
            byte[] stored = binaryWriter.encode(samples().get(way));
            for (int i = 0; i < 100; i++) {
                byte[] changed = stored.clone();
                changed[random.nextInt(changed.length)] = (byte) random.nextInt(256);

                assertThat(catchThrowable(() -> reader.decode(changed)) instanceof Error)
                        .as(new String(changed, ISO_8859_1))
                        .isFalse();
            }
        }
        assertThat(initialised()).isEmpty();
    }

    /** Returns a node's codec, in an application that has a method that returns payments. */
    private Codec<Object> reader(String... packages) throws Exception {
        MixedCodecs codecs = readerClasses.within(() -> MixedCodecs.trusting(List.of(packages)));
        codecs.declare(readerClasses.loadClass("shop.Shop$Payment"));
        return codecs.of(Object.class, () -> Object.class, true);
    }

    private List<?> initialised() throws Exception {
        return (List<?>)
                readerClasses.loadClass("shop.Shop").getField("INITIALISED").get(null);
    }

    @SuppressWarnings("unchecked")
    private static Map<String, Object> samples() throws Exception {
        return (Map<String, Object>)
                writerClasses.loadClass("shop.Shop").getMethod("samples").invoke(null);
    }

    private static byte[] plainSerialization(Object value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return bytes.toByteArray();
    }
}
