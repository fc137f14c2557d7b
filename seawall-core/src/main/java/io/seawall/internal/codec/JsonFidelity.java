package io.seawall.internal.codec;

import io.seawall.internal.codec.JsonTypes.Member;
import io.seawall.internal.reflect.Classes;
import io.seawall.internal.reflect.Scalar;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.charset.Charset;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Currency;
import java.util.Date;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JavaType;

/**
 * Tells whether JSON would give a value back as it is, without trying: each object in it must be of the class that the
 * declared type there leads to, and occur once. In doubt the answer is no. It looks only into collections of the JDK's
 * basic classes, so it never makes a lazy one load.
 */
final class JsonFidelity {
    /** Far above real values, and low enough for any reader's stack. */
    static final int MAX_DEPTH = 500;

    /** The class that is built for each declared type, unless a {@linkplain CollectionMarks mark} says otherwise. */
    private static final Map<Class<?>, Class<?>> BUILT = Map.ofEntries(
            Map.entry(Collection.class, ArrayList.class),
            Map.entry(List.class, ArrayList.class),
            Map.entry(ArrayList.class, ArrayList.class),
            Map.entry(Queue.class, LinkedList.class),
            Map.entry(Deque.class, LinkedList.class),
            Map.entry(LinkedList.class, LinkedList.class),
            Map.entry(ArrayDeque.class, ArrayDeque.class),
            Map.entry(Set.class, LinkedHashSet.class),
            Map.entry(HashSet.class, LinkedHashSet.class),
            Map.entry(LinkedHashSet.class, LinkedHashSet.class),
            Map.entry(SortedSet.class, TreeSet.class),
            Map.entry(NavigableSet.class, TreeSet.class),
            Map.entry(TreeSet.class, TreeSet.class),
            Map.entry(Map.class, LinkedHashMap.class),
            Map.entry(HashMap.class, HashMap.class),
            Map.entry(LinkedHashMap.class, LinkedHashMap.class),
            Map.entry(SortedMap.class, TreeMap.class),
            Map.entry(NavigableMap.class, TreeMap.class),
            Map.entry(TreeMap.class, TreeMap.class),
            Map.entry(ConcurrentMap.class, ConcurrentHashMap.class),
            Map.entry(ConcurrentHashMap.class, ConcurrentHashMap.class));

    private static final Set<Class<?>> KEYS = Set.of(
            String.class,
            Boolean.class,
            Character.class,
            Short.class,
            Integer.class,
            Long.class,
            Double.class,
            BigInteger.class,
            BigDecimal.class,
            UUID.class,
            Currency.class,
            Instant.class,
            LocalDate.class,
            LocalDateTime.class,
            YearMonth.class);

    private static final Set<Class<?>> OTHER_LEAVES = Set.of(
            OptionalInt.class,
            OptionalLong.class,
            OptionalDouble.class,
            AtomicBoolean.class,
            AtomicInteger.class,
            AtomicLong.class);

    private final JsonTypes types;
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private int depth;

    private JsonFidelity(JsonTypes types) {
        this.types = types;
    }

    static boolean holds(JsonTypes types, Object value, JavaType declared) {
        return types.isReadable(declared) && new JsonFidelity(types).keeps(value, declared);
    }

    private boolean keeps(@Nullable Object value, JavaType declared) {
        Class<?> raw = declared.getRawClass();
        if (value == null) {
            // These would come back empty.
            return !declared.isReferenceType() && !OTHER_LEAVES.contains(raw);
        } else if (raw.isPrimitive()) {
            return true;
        } else if (!raw.isInstance(value)) {
            return false;
        }
        Scalar scalar = Scalar.of(value.getClass());
        if (scalar != null) {
            return (raw == scalar.type()
                            || raw == ZoneId.class
                            || types.taggedUnder(raw).contains(scalar.type()))
                    && keepsScalar(value);
        } else if (value instanceof Enum) {
            return raw == Classes.of(value) || types.taggedUnder(raw).contains(Classes.of(value));
        } else if (value instanceof Charset) {
            return raw == Charset.class;
        } else if ((!seen.add(value) && !isSharedConstant(value)) || depth == MAX_DEPTH) {
            return false;
        }
        depth++;
        boolean kept = keepsParts(value, declared);
        depth--;
        return kept;
    }

    private boolean keepsScalar(Object value) {
        if (value instanceof Locale locale) {
            return locale.getScript().isEmpty()
                    && locale.getVariant().isEmpty()
                    && !locale.hasExtensions()
                    && locale.equals(Locale.forLanguageTag(locale.toLanguageTag()))
                    && !locale.getLanguage().isEmpty();
        } else if (value instanceof URI uri) {
            return !uri.toString().isEmpty();
        } else if (value instanceof YearMonth month) {
            return isUsual(month);
        }
        // A date can be changed, so it matters whether two fields hold one.
        return !(value instanceof Date) || seen.add(value);
    }

    private static boolean isUsual(YearMonth month) {
        return month.getYear() > 0 && month.getYear() < 10_000;
    }

    private static boolean isSharedConstant(Object value) {
        if (value instanceof Optional<?> optional) {
            return optional.isEmpty();
        } else if (value instanceof OptionalInt || value instanceof OptionalLong || value instanceof OptionalDouble) {
            return true;
        }
        return CollectionMarks.hasMark(value.getClass())
                && !(value instanceof HashSet || value instanceof HashMap)
                && (value instanceof Map<?, ?> map ? map.isEmpty() : ((Collection<?>) value).isEmpty());
    }

    private boolean keepsParts(Object value, JavaType declared) {
        Class<?> type = value.getClass();
        Class<?> raw = declared.getRawClass();
        if (type.isArray()) {
            return value instanceof Object[] elements
                    ? type == raw && keepsAll(Arrays.asList(elements), declared.getContentType())
                    : type == raw || types.taggedUnder(raw).contains(type);
        } else if (!Classes.isJdk(type)) {
            return type == raw
                    ? keepsFields(value, declared)
                    : types.taggedUnder(raw).contains(type) && keepsFields(value, types.narrowed(declared, type));
        } else if (value instanceof Collection<?> elements) {
            return keepsCollection(
                    elements,
                    raw == Object.class
                            ? types.narrowed(declared, value instanceof Set ? Set.class : List.class)
                            : declared);
        } else if (value instanceof Map<?, ?> map) {
            return keepsMap(map, raw == Object.class ? types.narrowed(declared, Map.class) : declared);
        } else if (value instanceof Optional<?> optional && type == raw) {
            JavaType content = declared.getReferencedType();
            // An empty one inside another would be written as the outer one's null.
            return keeps(null, content) && keeps(optional.orElse(null), content);
        }
        return type == raw && OTHER_LEAVES.contains(type);
    }

    private boolean keepsFields(Object value, JavaType type) {
        List<Member> members = types.membersOf(type);
        if (members == null) {
            return false;
        }
        for (Member member : members) {
            if (!keeps(Classes.read(member.field(), value), member.type())) {
                return false;
            }
        }
        ClassShape shape = ClassShape.of(value.getClass());
        // Code that was written for Java serialization expects null in a transient field that has been used.
        return !shape.changesWhenRebuilt(value)
                && (!(value instanceof Serializable) || shape.instances().stillHasPresets(value));
    }

    private boolean keepsCollection(Collection<?> elements, JavaType declared) {
        Class<?> raw = declared.getRawClass();
        boolean sameClass = raw == EnumSet.class
                ? declared.getContentType().isEnumImplType()
                : isRebuilt(elements.getClass(), raw) && !(raw == Collection.class && elements instanceof Set);
        return sameClass
                && !(elements instanceof SortedSet<?> sorted && sorted.comparator() != null)
                && keepsAll(elements, declared.getContentType());
    }

    private boolean keepsAll(Collection<?> elements, JavaType declared) {
        for (Object element : elements) {
            if (!keeps(element, declared)) {
                return false;
            }
        }
        return true;
    }

    private boolean keepsMap(Map<?, ?> map, JavaType declared) {
        boolean builtAsEnumMap = declared.getKeyType().isEnumImplType()
                && (declared.hasRawClass(Map.class) || declared.hasRawClass(EnumMap.class));
        boolean sameClass = builtAsEnumMap
                ? map instanceof EnumMap || CollectionMarks.hasMark(map.getClass())
                : isRebuilt(map.getClass(), declared.getRawClass());
        if (!sameClass
                || (map instanceof SortedMap<?, ?> sorted && sorted.comparator() != null)
                || isInAccessOrder(map)) {
            return false;
        }
        Class<?> keys = declared.getKeyType().getRawClass();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            if (!keepsKey(entry.getKey(), keys) || !keeps(entry.getValue(), declared.getContentType())) {
                return false;
            }
        }
        return true;
    }

    private static boolean keepsKey(@Nullable Object key, Class<?> declared) {
        if (key == null || (key instanceof YearMonth month && !isUsual(month)) || hasLoneSurrogate(key)) {
            return false;
        }
        return declared == Object.class
                ? key instanceof String
                : Classes.of(key) == declared && (declared.isEnum() || KEYS.contains(declared));
    }

    /** Jackson reads one in a value, but not in a name. */
    private static boolean hasLoneSurrogate(Object key) {
        return (key instanceof String || key instanceof Character)
                && key.toString().codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE);
    }

    private static boolean isRebuilt(Class<?> type, Class<?> declared) {
        Class<?> built = BUILT.get(declared);
        return built != null && (built == type || CollectionMarks.hasMark(type));
    }

    /** No method tells this, so it is tried on an emptied clone. */
    @SuppressWarnings("unchecked")
    static boolean isInAccessOrder(Map<?, ?> map) {
        if (!(map instanceof LinkedHashMap<?, ?> linked)) {
            return false;
        }
        Map<Object, Object> probe = (Map<Object, Object>) linked.clone();
        probe.clear();
        probe.put("first", "");
        probe.put("second", "");
        probe.put("first", "again");
        return probe.keySet().iterator().next().equals("second");
    }
}
