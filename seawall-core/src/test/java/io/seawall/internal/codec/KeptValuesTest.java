package io.seawall.internal.codec;

import static io.seawall.internal.codec.Graphs.copy;
import static io.seawall.internal.codec.Graphs.describe;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.ValueType;
import java.io.*;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.*;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Date;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.WeakHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values that JSON alone would change come back as they were, whether or not they are serializable. */
@SuppressWarnings({"UnusedVariable", "UnusedMethod", "JavaUtilDate", "JdkObsolete", "UnnecessaryStringBuilder"})
class KeptValuesTest {
    private static final Type NAMES = new ValueType<List<String>>() {}.type();
    private static final Type COUNTS = new ValueType<Map<String, Integer>>() {}.type();

    static class Item {
        String name = "tea";
    }

    static final class Discounted extends Item {
        int percent = 10;
    }

    static final class Renamed extends Item {
        @SuppressWarnings("HidingField")
        String name = "coffee";
    }

    /** Java serialization would give this one its superclass's first name back. */
    static final class Saved extends Item implements Serializable {
        Object extra = new Discounted();

        Saved() {}

        Saved(String name) {
            this.name = name;
        }
    }

    static final class Page extends ArrayList<String> {
        long total = 99;
    }

    record Holder(Object held) {}

    record Note(Optional<String> text) {}

    @SuppressWarnings("NullOptional")
    static Stream<Object> values() {
        Date date = new Date(5);
        Item item = new Item();
        return Stream.of(
                new Discounted(),
                new Renamed(),
                new Saved("cocoa"),
                new Page(),
                new Note(null),
                Optional.empty(),
                Map.of(1L, item),
                Map.of(item, 1),
                List.of(item, item),
                List.of(date, date),
                Optional.of(item),
                new TreeSet<>(Comparator.<String>reverseOrder()),
                EnumSet.of(java.time.DayOfWeek.MONDAY),
                new BitSet(),
                new Properties(),
                OptionalInt.of(1),
                OptionalLong.empty(),
                OptionalDouble.of(0.5),
                Path.of("a", "b"),
                Charset.forName("GBK"),
                ByteBuffer.wrap(new byte[9], 2, 3).asReadOnlyBuffer(),
                new File("a"),
                Pattern.compile("a+"),
                new StringBuilder("a"),
                TimeZone.getTimeZone("Asia/Shanghai"),
                new IllegalStateException("kept"),
                Item.class,
                int[].class);
    }

    @ParameterizedTest
    @MethodSource("values")
    void aValueComesBackHoweverItIsDeclared(Object value) throws Exception {
        Holder holder = new Holder(value);

        assertThat(describe(copy(value))).isEqualTo(describe(value));
        assertThat(describe(copy(value, Object.class))).isEqualTo(describe(value));
        assertThat(describe(copy(holder))).isEqualTo(describe(holder));
    }

    @Test
    void aListThatCannotBeChangedStaysSoInJsonThatAnyReaderTakes() throws Exception {
        byte[] stored = Graphs.encode(Stream.of("a", "b").toList(), NAMES);

        assertThat(new String(stored, UTF_8)).isEqualTo("[\"a\",\"b\"]   ");
        assertThatThrownBy(Graphs.<List<String>>decode(stored, NAMES)::clear)
                .isInstanceOf(UnsupportedOperationException.class);
        assertThat(Graphs.<Object>decode("[\"a\"]".getBytes(UTF_8), NAMES)).isExactlyInstanceOf(ArrayList.class);
    }

    @Test
    void aMapKeepsItsWayOfFindingAndOrderingKeys() throws Exception {
        Map<String, Integer> ignoringCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        ignoringCase.put("PRICE", 80);
        Map<String, Integer> byAccess = new LinkedHashMap<>(4, 0.75f, true);
        byAccess.put("a", 1);
        byAccess.put("b", 2);

        Map<String, Integer> copy = copy(byAccess, COUNTS);

        assertThat(copy(ignoringCase, COUNTS).get("price")).isEqualTo(80);
        assertThat(copy.get("a")).isEqualTo(1);
        assertThat(copy.keySet()).containsExactly("b", "a");
    }

    @Test
    void aSetOrMapSortedByALambdaKeepsItsOrder() throws Exception {
        Map<String, Integer> falling = new TreeMap<>((a, b) -> -a.compareTo(b));
        falling.putAll(Map.of("a", 1, "b", 2));
        Set<Item> byName = new TreeSet<>(Comparator.comparing(item -> item.name));
        byName.addAll(List.of(new Item(), new Saved("cocoa")));

        assertThat(copy(falling, COUNTS)).containsExactly(Map.entry("b", 2), Map.entry("a", 1));
        assertThat(copy(byName, new ValueType<Set<Item>>() {}.type()))
                .extracting(item -> item.name)
                .containsExactly("cocoa", "tea");
    }

    /** What Kotlin makes of an {@code object}. */
    static final class Active implements Serializable {
        static final Active INSTANCE = new Active();

        private Active() {}
    }

    @Test
    void aSingletonWithoutStateStaysTheOnlyInstance() throws Exception {
        assertThat(copy(Active.INSTANCE)).isSameAs(Active.INSTANCE);
        assertThat(copy(new Holder(Active.INSTANCE)).held()).isSameAs(Active.INSTANCE);
    }

    static class Remembering {
        final WeakHashMap<String, String> memo = new WeakHashMap<>();
    }

    static final class Quote extends Remembering implements Serializable {
        int price;
    }

    @Test
    void aSuperclassWhoseCopyCannotBeReadIsLeftToItsConstructor() throws Exception {
        Quote quote = new Quote();
        quote.price = 80;

        assertThat(copy(quote).price).isEqualTo(80);
        assertThat(copy(quote, Object.class).memo).isEmpty();
    }

    static final class Counted implements Serializable {
        static final AtomicInteger READS = new AtomicInteger();

        private void readObject(ObjectInputStream in) {
            READS.incrementAndGet();
        }
    }

    @Test
    void onlyTheFirstValueOfAClassIsReadBack() throws Exception {
        Graphs.encode(new Counted(), Counted.class);
        Graphs.encode(new Counted(), Counted.class);

        assertThat(Counted.READS).hasValue(1);
    }

    @Test
    @SuppressWarnings("DoubleBraceInitialization")
    void aViewComesBackAsACopyOfItsContents() throws Exception {
        List<String> names = new ArrayList<>(List.of("c", "a", "b"));
        Map<String, Integer> filledInPlace = new HashMap<>() {
            {
                put("a", hashCode() + KeptValuesTest.this.hashCode());
            }
        };

        assertThat(copy(names.subList(0, 2), NAMES)).containsExactly("c", "a");
        assertThat(copy(Map.of("a", 1).keySet(), Object.class)).containsExactly("a");
        assertThat(copy(Map.entry("a", 1), Object.class)).isEqualTo(Map.entry("a", 1));
        assertThat(copy(filledInPlace, COUNTS)).isEqualTo(filledInPlace);
    }

    static final class Status implements Serializable {
        static final Status OPEN = new Status();
        final String name = "open";

        private Object readResolve() {
            return OPEN;
        }
    }

    static final class Packed implements Serializable {
        transient String text;

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.writeUTF(text);
        }

        private void readObject(ObjectInputStream in) throws IOException {
            text = in.readUTF();
        }
    }

    @Test
    void aClassesOwnSerializedFormIsUsed() throws Exception {
        record Ticket(Status status, Packed packed) {}
        Packed packed = new Packed();
        packed.text = "saved";

        Ticket copy = copy(new Ticket(Status.OPEN, packed));

        assertThat(copy.status()).isSameAs(Status.OPEN);
        assertThat(copy.packed().text).isEqualTo("saved");
    }

    static final class Entity implements Serializable {
        transient boolean isNew = true;
        transient Lock lock = new ReentrantLock();
        Object extra;
    }

    @Test
    void aTransientFieldGetsItsInitialValueOnlyIfItStillHadIt() throws Exception {
        for (Object extra : List.of("as JSON", new Item())) {
            Entity entity = new Entity();
            entity.extra = extra;
            assertThat(copy(entity).isNew).isTrue();
            assertThat(copy(entity).lock).isNotNull();

            entity.isNew = false;
            assertThat(copy(entity).isNew).isFalse();
        }
    }

    static class Logging {
        final Object lock = new Object();
    }

    static final class Report extends Logging implements Serializable {
        int pages;
    }

    @Test
    void aSuperclassThatCannotBeCopiedIsLeftToItsConstructor() throws Exception {
        Report report = new Report();
        report.pages = 3;

        assertThat(copy(report).pages).isEqualTo(3);
        assertThat(copy(report).lock).isNotNull();
    }

    static final class Numbered implements Serializable {
        static final AtomicInteger MADE = new AtomicInteger();
        final int number = MADE.incrementAndGet();
    }

    @Test
    void aHitRunsNoConstructorThatItDoesNotNeed() throws Exception {
        Numbered numbered = new Numbered();

        assertThat(copy(numbered).number).isEqualTo(numbered.number);
        assertThat(Numbered.MADE).hasValue(numbered.number);
    }

    static final class Category {
        final String name;
        final Set<Category> children = new HashSet<>();
        Optional<Category> parent = Optional.empty();

        Category(String name) {
            this.name = name;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Category category && name.equals(category.name);
        }

        @Override
        public int hashCode() {
            return name.hashCode();
        }
    }

    @Test
    void aTreeThatKnowsItsParentsNeedNotBeSerializable() throws Exception {
        Category root = new Category("drinks");
        Category tea = new Category("tea");
        tea.parent = Optional.of(root);
        root.children.add(tea);

        Category fromBelow = copy(tea);
        Category fromAbove = copy(root);

        assertThat(fromAbove.children.iterator().next().parent).containsSame(fromAbove);
        assertThat(fromBelow.parent.orElseThrow().children.contains(fromBelow)).isTrue();
    }

    static class Link {
        Link next;
        Link previous;
    }

    static final class SerializableLink implements Serializable {
        List<SerializableLink> next = new ArrayList<>();
        SerializableLink previous;
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 499, 1_000, 10_000})
    void aLongChainNeedsNoLargeStackOfItsCaller(int length) throws Exception {
        Link head = new Link();
        SerializableLink first = new SerializableLink();
        Link tail = head;
        SerializableLink last = first;
        for (int i = 1; i < length; i++) {
            tail.next = new Link();
            tail = tail.next;
            SerializableLink added = new SerializableLink();
            added.previous = last;
            last.next.add(added);
            last = added;
        }
        FutureTask<List<Long>> lengths = new FutureTask<>(() -> List.of(
                Stream.iterate(copy(head), Objects::nonNull, link -> link.next).count(),
                Stream.iterate(copy(first), Objects::nonNull, link -> link.next.isEmpty() ? null : link.next.get(0))
                        .count()));

        new Thread(null, lengths, "small stack", 256 << 10).start();

        assertThat(lengths.get()).containsOnly((long) length);
    }

    interface Named {
        String name();
    }

    record Answering(String answer) implements InvocationHandler, Serializable {
        @Override
        public Object invoke(Object proxy, Method method, Object[] arguments) {
            return answer;
        }
    }

    @Test
    void serializableProxiesAndLambdasComeBack() throws Exception {
        Named proxy = (Named)
                Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Named.class}, new Answering("tea"));
        Supplier<String> lambda = (Supplier<String> & Serializable) () -> "tea";

        assertThat(copy(proxy, Object.class).name()).isEqualTo("tea");
        assertThat(copy(lambda, Object.class).get()).isEqualTo("tea");
    }

    @Test
    void aFieldThatJsonCouldNeverReadDoesNotMatter() throws Exception {
        record Sparse(String name, Map<Item, String> byItem, InputStream source) {}

        assertThat(copy(new Sparse("tea", null, null))).isEqualTo(new Sparse("tea", null, null));
    }
}
