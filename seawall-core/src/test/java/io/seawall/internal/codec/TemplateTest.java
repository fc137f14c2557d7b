package io.seawall.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.junit.jupiter.api.Named.named;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@SuppressWarnings({"JavaUtilDate", "ArrayRecordComponent", "UnusedVariable", "UnusedMethod"})
class TemplateTest {
    private static final AtomicInteger CONSTRUCTED = new AtomicInteger();

    static class Base {
        private final long id;
        private final List<Date> seen = new ArrayList<>(List.of(new Date(1)));

        Base(long id) {
            this.id = id;
            CONSTRUCTED.incrementAndGet();
        }
    }

    static final class Order extends Base implements Serializable {
        final char mark = "x".charAt(0);
        float weight = 1.5f;
        boolean paid = true;
        BigDecimal total = new BigDecimal("1.50");
        byte[] receipt = {1, 2};
        Map<String, List<Date>> history = new HashMap<>();

        Order(long id) {
            super(id);
            history.put("sent", new ArrayList<>(List.of(new Date(2))));
        }
    }

    record Counted(List<String> names) {
        Counted {
            CONSTRUCTED.incrementAndGet();
        }
    }

    record Defended(List<Date> dates, int... more) {
        Defended {
            dates = List.copyOf(dates);
        }
    }

    record Growing(List<String> names) {
        Growing {
            names = new ArrayList<>(names);
            names.add("again");
        }
    }

    record Nothing() {}

    /** Its wildcard makes it take the binary form. */
    record Binary(List<?> parts, Class<?> none) implements Serializable {
        static Binary of(Object... parts) {
            List<Object> all = new ArrayList<>(Arrays.asList(parts));
            all.add(new Link(null));
            return new Binary(all, null);
        }
    }

    static final class Link implements Serializable {
        Link next;

        Link(Link next) {
            this.next = next;
        }
    }

    static final class WithTransient {
        transient List<String> notes = new ArrayList<>();
    }

    static final class WithHook implements Serializable {
        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
        }
    }

    static final class ResolvesToText implements Serializable {
        private Object readResolve() {
            return Thread.currentThread().getName();
        }
    }

    static final class Singleton {
        static final Singleton INSTANCE = new Singleton();

        private Singleton() {}
    }

    static class Stamped {
        Stamped() {
            CONSTRUCTED.incrementAndGet();
        }
    }

    static final class OnStamped extends Stamped implements Serializable {}

    static final class Page extends ArrayList<String> {}

    static Stream<Named<Object>> copied() {
        List<String> constant = List.of("a");
        return Stream.of(
                named("final and inherited fields", new Order(1)),
                named("a defensive record", new Defended(List.of(new Date(1)), 1, 2)),
                named("an empty record", new Nothing()),
                named("dates", Binary.of(new Date(1), new java.sql.Date(2), new Time(3), new Timestamp(4))),
                named("typed arrays", Binary.of(new Date[] {new Date(1), null}, new int[][] {{1}, {}})),
                named("enum tables", Binary.of(EnumSet.of(DayOfWeek.MONDAY), dateByDay())),
                named("natural order", Binary.of(new TreeSet<>(Set.of("b", "a")), new TreeMap<>(dateByDay()))),
                named("identity hashes in order", Binary.of(new LinkedHashSet<>(List.of(chain(1), chain(2))))),
                named("a queue", Binary.of(new ArrayDeque<>(List.of(new Date(1))))),
                named("optionals", Binary.of(Optional.of(new Date(1)), Optional.empty(), OptionalInt.of(1))),
                named("fixed containers", Binary.of(Set.of(new Date(1)), Map.of("a", new Date(1)))),
                named("one immutable list twice", Binary.of(constant, constant)),
                named("a date alone", new Date(1)),
                named(
                        "lists of flat lists",
                        Binary.of(List.of(new ArrayList<>(List.of("a"))), new ArrayList<>(List.of(new ArrayList<>())))),
                named("64 levels", chain(64)));
    }

    static Stream<Named<Object>> decoded() {
        Date date = new Date(1);
        Link ring = chain(1);
        ring.next = ring;
        List<String> list = new ArrayList<>(List.of("a"));
        String[] array = {"a"};
        return Stream.of(
                named("a transient field", new WithTransient()),
                named("readObject", new WithHook()),
                named("readResolve that leaves no trace", Binary.of(new ResolvesToText())),
                named("a singleton", Singleton.INSTANCE),
                named("a constructor that Java runs", Binary.of(new OnStamped())),
                named("a subclass of a list", new Page()),
                named("a record that changes its parts", new Growing(List.of())),
                named("a shared reference", Binary.of(date, date)),
                named("a cycle", ring),
                named("65 levels", chain(65)),
                named("a view of another part", Binary.of(list, Collections.unmodifiableList(list))),
                named("a list over another part", Binary.of(array, Arrays.asList(array))),
                named("a load factor", Binary.of(new HashMap<>(4, 2f))),
                named("access order", Binary.of(new LinkedHashMap<>(4, 0.75f, true))),
                named("a comparator", Binary.of(new TreeSet<String>(Comparator.reverseOrder()))),
                named("another JDK class", Binary.of(new AtomicInteger(1))));
    }

    @ParameterizedTest
    @MethodSource
    void copied(Object value) throws Exception {
        assertThat(isCopied(value)).isTrue();
    }

    @ParameterizedTest
    @MethodSource
    void decoded(Object value) throws Exception {
        assertThat(isCopied(value)).isFalse();
    }

    @Test
    void aCopyRunsTheConstructorsThatADecodeRuns() throws Exception {
        Template plain = templateOf(new Order(1));
        Template record = templateOf(new Counted(List.of("a")));
        CONSTRUCTED.set(0);

        assertThat(plain.tryCopy()).isNotNull();
        assertThat(CONSTRUCTED).hasValue(0);
        assertThat(record.tryCopy()).isNotNull();
        assertThat(CONSTRUCTED).hasValue(1);
    }

    @Test
    void fixedListsKeepTheirViewOfNull() throws Exception {
        Binary copy = (Binary) templateOf(Binary.of(
                        List.of(new Date(1), new Date(2), new Date(3)),
                        Stream.of(new Date(1)).toList()))
                .tryCopy();

        assertThatNullPointerException().isThrownBy(() -> ((List<?>) copy.parts.get(0)).contains(null));
        assertThat(((List<?>) copy.parts.get(1)).contains(null)).isFalse();
    }

    @Test
    void threadsThatChangeTheirCopiesDoNotMeet() throws Exception {
        Template template = templateOf(new Order(1));
        String expected = Graphs.describe(new Order(1));
        Set<Object> taken = Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));
        Callable<Void> caller = () -> {
            for (int i = 0; i < 300; i++) {
                Object copy = template.tryCopy();
                assertThat(Graphs.describe(copy)).isEqualTo(expected);
                Graphs.useUp(copy, taken);
            }
            return null;
        };
        ExecutorService threads = Executors.newFixedThreadPool(4);
        try {
            for (Future<Void> each : threads.invokeAll(Collections.nCopies(4, caller))) {
                each.get();
            }
        } finally {
            threads.shutdownNow();
        }
    }

    private static boolean isCopied(Object value) throws Exception {
        byte[] bytes = Graphs.encode(value, value.getClass());
        assertThat(!(value instanceof Binary) || JavaFormat.isFormOf(bytes)).isTrue();
        return Graphs.checkCopies(bytes, value.getClass());
    }

    private static Template templateOf(Object value) throws Exception {
        byte[] bytes = Graphs.encode(value, value.getClass());
        return Template.of(Graphs.decode(bytes, value.getClass()), bytes);
    }

    private static Map<DayOfWeek, Date> dateByDay() {
        return new EnumMap<>(Map.of(DayOfWeek.FRIDAY, new Date(1)));
    }

    private static Link chain(int length) {
        return length == 0 ? null : new Link(chain(length - 1));
    }
}
