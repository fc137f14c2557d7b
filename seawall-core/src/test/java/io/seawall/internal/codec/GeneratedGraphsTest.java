package io.seawall.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.ValueType;
import io.seawall.internal.reflect.Classes;
import io.seawall.internal.reflect.Scalar;
import io.seawall.internal.value.Samples;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.net.URI;
import java.sql.Timestamp;
import java.time.*;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.*;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Currency;
import java.util.Date;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.UUID;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.type.TypeFactory;

/** Nothing checks a value by reading it back, so these do: with seeded values of many declared types. */
@SuppressWarnings({"JavaUtilDate", "JdkObsolete", "ArrayRecordComponent", "UnusedVariable"})
class GeneratedGraphsTest {
    private static final TypeFactory TYPES = TypeFactory.createDefaultInstance();

    enum Size {
        SMALL,
        LARGE {}
    }

    sealed interface Payment<T> {}

    record Cash<T>(long cents, T note) implements Payment<T> {}

    record Card<T>(String number, List<T> notes) implements Payment<T>, Serializable {}

    static class Box<T> {
        T content;
        List<? extends T> more;
    }

    static final class LongBox extends Box<Long> {
        char mark;
    }

    static class Item implements Serializable {
        int count;
        Number amount;
        Date changed;
        Object extra;
        Item next;
    }

    static final class Gift extends Item {
        Optional<String> note;
    }

    static final class Plain {
        double weight;
        Plain parent;
        List<Plain> children;
        Item item;
    }

    static final class Shelf<T> {
        Box<T> box;
        Box<Box<Date>>[] boxes;
        Map<Size, Payment<T>> payments;
        Optional<Box<T>> spare;
    }

    static Stream<Type> declaredTypes() {
        return Stream.<ValueType<?>>of(
                        new ValueType<Object>() {},
                        new ValueType<Item>() {},
                        new ValueType<Plain>() {},
                        new ValueType<LongBox>() {},
                        new ValueType<Box<?>>() {},
                        new ValueType<Box<Long>[]>() {},
                        new ValueType<Shelf<BigDecimal>>() {},
                        new ValueType<Shelf<Set<Long>>>() {},
                        new ValueType<Payment<Instant>>() {},
                        new ValueType<List<Payment<Short>>>() {},
                        new ValueType<Map<String, Object>>() {},
                        new ValueType<Map<Long, List<String>>>() {},
                        new ValueType<Map<Object, Number>>() {},
                        new ValueType<HashMap<UUID, Optional<Float>>>() {},
                        new ValueType<SortedMap<String, Box<Size>>>() {},
                        new ValueType<ConcurrentMap<LocalDate, int[]>>() {},
                        new ValueType<Collection<Serializable>>() {},
                        new ValueType<List<Comparable<?>>>() {},
                        new ValueType<List<Optional<Optional<Long>>>>() {},
                        new ValueType<List<Set<String>>>() {},
                        new ValueType<List<HashSet<Integer>>>() {},
                        new ValueType<Deque<Collection<Long>>>() {},
                        new ValueType<Object[]>() {})
                .map(ValueType::type);
    }

    @ParameterizedTest
    @MethodSource("declaredTypes")
    void aGeneratedValueComesBackAsItWas(Type declared) throws Exception {
        int asJson = 0;
        for (int seed = 0; seed < 200; seed++) {
            Object value = new Generator(seed).valueOf(TYPES.constructType(declared), 0);
            byte[] bytes = Graphs.encode(value, declared);
            asJson += JavaFormat.isFormOf(bytes) ? 0 : 1;

            assertThat(Graphs.describe(Graphs.decode(bytes, declared)))
                    .as("seed %d", seed)
                    .isEqualTo(Graphs.describe(value));
        }
        assertThat(asJson).as("values stored as JSON").isPositive();
    }

    @ParameterizedTest
    @MethodSource("declaredTypes")
    void aCopyOfAGeneratedValueIsLikeADecodeAndSharesNothingMutable(Type declared) throws Exception {
        int copied = 0;
        for (int seed = 0; seed < 200; seed++) {
            byte[] bytes = Graphs.encode(new Generator(seed).valueOf(TYPES.constructType(declared), 0), declared);
            try {
                copied += Graphs.checkCopies(bytes, declared) ? 1 : 0;
            } catch (AssertionError failure) {
                throw new AssertionError("seed " + seed, failure);
            }
        }
        assertThat(copied).as("values that are copied").isPositive();
    }

    static List<Object> scalars() {
        List<Object> all = new ArrayList<>(Samples.scalars());
        all.addAll(List.of(
                "",
                " ",
                "null",
                "NaN",
                "\ud800",
                ' ',
                '\0',
                '\udc00',
                false,
                Double.NaN,
                Double.MIN_VALUE,
                -0.0,
                -0.0f,
                1.0,
                Double.NEGATIVE_INFINITY,
                Float.NaN,
                Float.MAX_VALUE,
                Long.MIN_VALUE,
                Byte.MIN_VALUE,
                new BigDecimal("1E+30000"),
                new BigDecimal("0.000"),
                new BigDecimal("1E-9"),
                URI.create(""),
                Locale.ROOT,
                Locale.ENGLISH,
                Locale.forLanguageTag("zh-Hans-CN"),
                Locale.forLanguageTag("und-CN"),
                Locale.forLanguageTag("ja-JP-u-ca-japanese"),
                Instant.MIN,
                Instant.MAX,
                Instant.EPOCH,
                LocalDate.MIN,
                LocalDate.MAX,
                LocalDate.of(0, 1, 1),
                LocalTime.MIDNIGHT,
                LocalDateTime.MAX,
                LocalDateTime.MIN,
                OffsetDateTime.MAX,
                OffsetDateTime.MIN,
                OffsetTime.MIN,
                OffsetDateTime.parse("2030-01-01T00:00+01:02:03"),
                ZonedDateTime.parse("2030-01-01T00:00Z"),
                ZonedDateTime.parse("2030-01-01T00:00Z[UTC]"),
                ZonedDateTime.parse("2030-01-01T00:00+08:00"),
                ZonedDateTime.parse("1800-01-01T00:00+08:05:43[Asia/Shanghai]"),
                Year.of(-5),
                Year.of(12_345),
                YearMonth.of(-1, 1),
                YearMonth.of(12_345, 1),
                YearMonth.of(1, 1),
                Duration.ZERO,
                Duration.ofSeconds(Long.MAX_VALUE),
                Duration.ofMillis(-1500),
                Period.ZERO,
                ZoneId.of("UTC"),
                ZoneId.of("GMT+8"),
                ZoneOffset.UTC,
                new Date(Long.MIN_VALUE),
                new Timestamp(-1),
                new Timestamp(-62_000_000_000_000L)));
        return all;
    }

    @Test
    void everyScalarComesBackInEveryPlace() throws Exception {
        for (Object scalar : scalars()) {
            Class<?> own = Scalar.of(scalar.getClass()).type();
            for (Class<?> declared : List.of(
                    own, Object.class, Serializable.class, Comparable.class, Number.class, ZoneId.class, Date.class)) {
                if (declared.isInstance(scalar)) {
                    assertComesBack(scalar, declared);
                    assertComesBack(List.of(scalar), TYPES.constructParametricType(List.class, declared));
                    assertComesBack(
                            Map.of(scalar, 1), TYPES.constructParametricType(Map.class, declared, Integer.class));
                }
            }
        }
    }

    private static void assertComesBack(Object value, Type declared) throws Exception {
        assertThat(Graphs.describe(Graphs.copy(value, declared)))
                .as("%s", declared)
                .isEqualTo(Graphs.describe(value));
    }

    /** Makes a value of a declared type. Half of the seeds keep to what is common, so that JSON gets its share. */
    private static final class Generator {
        private static final List<Object> SCALARS = scalars();

        private final Random random;
        private final boolean common;
        private final List<Object> finished = new ArrayList<>();
        private final List<Object> open = new ArrayList<>();

        Generator(int seed) {
            this.random = new Random(new SplittableRandom(seed).nextLong());
            this.common = seed % 2 == 0;
        }

        Object valueOf(JavaType type, int depth) throws Exception {
            Class<?> raw = type.getRawClass();
            if (raw.isPrimitive()) {
                return scalarOf(
                        java.lang.invoke.MethodType.methodType(raw).wrap().returnType());
            } else if (raw.isEnum()) {
                return pick(List.of(raw.getEnumConstants()));
            } else if (raw == Object.class) {
                return anything(depth);
            } else if (type.isArrayType()) {
                Object array = Array.newInstance(raw.getComponentType(), sizeAt(depth));
                for (int i = 0; i < Array.getLength(array); i++) {
                    Array.set(array, i, partOf(type.getContentType(), depth));
                }
                return array;
            } else if (raw == Optional.class) {
                return Optional.ofNullable(partOf(type.containedType(0), depth));
            } else if (type.isMapLikeType()) {
                return mapOf(type, depth);
            } else if (type.isCollectionLikeType()) {
                return collectionOf(type, depth);
            }
            return Classes.isJdk(raw) ? scalarOf(raw) : objectOf(type, depth);
        }

        private Object partOf(JavaType type, int depth) throws Exception {
            Class<?> raw = type.getRawClass();
            if (!raw.isPrimitive() && (depth > 4 || random.nextInt(raw == Optional.class && common ? 100 : 6) == 0)) {
                return null;
            }
            if (!common && !type.hasGenericTypes() && random.nextInt(3) == 0) {
                List<Object> earlier = Stream.concat(finished.stream(), open.stream())
                        .filter(raw::isInstance)
                        .toList();
                if (!earlier.isEmpty()) {
                    return pick(earlier);
                }
            }
            return valueOf(type, depth + 1);
        }

        private Object anything(int depth) throws Exception {
            List<Class<?>> kinds = common
                    ? List.of(Serializable.class, Serializable.class, List.class, Set.class, Map.class, byte[].class)
                    : List.of(
                            Serializable.class,
                            List.class,
                            Map.class,
                            Item.class,
                            Plain.class,
                            Size.class,
                            long[].class,
                            Box.class);
            return valueOf(TYPES.constructType(pick(kinds)), depth);
        }

        private Object objectOf(JavaType declared, int depth) throws Exception {
            Class<?> raw = declared.getRawClass();
            Class<?> chosen = raw == Payment.class
                    ? pick(List.of(Cash.class, Card.class))
                    : raw == Item.class && !common ? pick(List.of(Item.class, Gift.class)) : raw;
            JavaType type = TYPES.constructSpecializedType(declared, chosen);
            List<Field> fields = Classes.state(chosen);
            Object value =
                    chosen.isRecord() ? null : Classes.blankConstructor(chosen).newInstance();
            if (value instanceof Item || value instanceof Plain) {
                open.add(value);
            }
            Object[] parts = new Object[fields.size()];
            for (int i = 0; i < parts.length; i++) {
                Field field = fields.get(i);
                parts[i] = partOf(
                        TYPES.resolveMemberType(
                                field.getGenericType(),
                                type.findSuperType(field.getDeclaringClass()).getBindings()),
                        depth);
                if (value != null) {
                    field.set(value, parts[i]);
                }
            }
            return value != null ? value : chosen.getDeclaredConstructors()[0].newInstance(parts);
        }

        private Object collectionOf(JavaType type, int depth) throws Exception {
            List<Object> elements = new ArrayList<>();
            for (int left = sizeAt(depth); left > 0; left--) {
                elements.add(partOf(type.getContentType(), depth));
            }
            List<Supplier<Object>> kinds = new ArrayList<>(List.of(
                    () -> elements,
                    () -> elements.stream().toList(),
                    () -> Arrays.asList(elements.toArray()),
                    () -> new LinkedList<>(elements)));
            if (!elements.contains(null) && elements.size() <= 2) {
                kinds.add(() -> List.copyOf(elements));
            }
            kinds.add(() -> elements.isEmpty() ? Collections.emptyList() : Collections.singletonList(elements.get(0)));
            List<Object> keys = keysOf(type.getContentType());
            if (type.isTypeOrSubTypeOf(Set.class) || (type.hasRawClass(Collection.class) && !common)) {
                kinds.addAll(List.of(
                        () -> new LinkedHashSet<>(keys),
                        () -> Set.copyOf(keys),
                        () -> grown(new HashSet<>(), keys),
                        () -> keys.isEmpty() ? Collections.emptySet() : Collections.singleton(keys.get(0))));
            }
            if (!common) {
                kinds.addAll(List.of(
                        () -> Collections.unmodifiableList(elements),
                        () -> new CopyOnWriteArrayList<>(elements),
                        () -> new Vector<>(elements)));
            }
            return oneOf(kinds, type);
        }

        private Object mapOf(JavaType type, int depth) throws Exception {
            Map<Object, Object> entries = new LinkedHashMap<>();
            for (Object key : depth > 4 ? List.of() : keysOf(type.getKeyType())) {
                Object value = partOf(type.getContentType(), depth);
                if (value != null || type.hasRawClass(Map.class)) {
                    entries.put(key, value);
                }
            }
            List<Supplier<Object>> kinds = new ArrayList<>(List.of(() -> entries));
            // An enum's hash differs between runs, and so would the test.
            if (!type.getKeyType().isEnumType()) {
                kinds.add(() -> {
                    Map<Object, Object> hashed = new HashMap<>();
                    entries.forEach(hashed::put);
                    return hashed;
                });
            }
            if (!entries.containsValue(null)) {
                kinds.add(() -> Map.copyOf(entries));
                if (entries.size() < 2) {
                    kinds.add(() -> new ConcurrentHashMap<>(entries));
                }
            }
            if (type.hasRawClass(ConcurrentMap.class)) {
                kinds.add(ConcurrentHashMap::new);
            }
            if (type.getKeyType().hasRawClass(String.class)) {
                kinds.add(() -> new TreeMap<>(entries));
                kinds.add(() -> {
                    Map<String, Object> ignoringCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
                    entries.forEach((key, value) -> ignoringCase.put((String) key, value));
                    return ignoringCase;
                });
            }
            return oneOf(kinds, type);
        }

        private List<Object> keysOf(JavaType type) {
            Class<?> raw = type.hasRawClass(Object.class) && common ? String.class : type.getRawClass();
            List<Object> candidates = raw.isEnum()
                    ? List.of(raw.getEnumConstants())
                    : SCALARS.stream()
                            .filter(raw::isInstance)
                            .filter(key -> !(key instanceof Date || key instanceof Currency))
                            .toList();
            return candidates.isEmpty()
                    ? List.of()
                    : Stream.generate(() -> pick(candidates))
                            .limit(random.nextInt(4))
                            .distinct()
                            .toList();
        }

        private Object oneOf(List<Supplier<Object>> kinds, JavaType type) {
            Object chosen = pick(kinds.stream()
                    .map(Supplier::get)
                    .filter(type.getRawClass()::isInstance)
                    .toList());
            finished.add(chosen);
            return chosen;
        }

        private static Set<Object> grown(Set<Object> set, List<Object> keys) {
            set.addAll(keys);
            return set;
        }

        private Object scalarOf(Class<?> type) {
            return pick(SCALARS.stream().filter(type::isInstance).toList());
        }

        private int sizeAt(int depth) {
            return depth > 4 ? 0 : random.nextInt(4);
        }

        private <T> T pick(List<T> choices) {
            return choices.get(random.nextInt(choices.size()));
        }
    }
}
