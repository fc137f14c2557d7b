package io.seawall.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.admin.CopyableCodec;
import io.seawall.internal.reflect.Classes;
import io.seawall.internal.reflect.Scalar;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;

/** Copies object graphs between two nodes, and describes all that a caller could notice in one. */
final class Graphs {
    private static final List<String> TRUSTED = List.of(Graphs.class.getPackageName());
    private static final StandardCodecs WRITER = new StandardCodecs(TRUSTED);
    private static final StandardCodecs READER = new StandardCodecs(TRUSTED);

    private final IdentityHashMap<Object, Integer> ids = new IdentityHashMap<>();

    private Graphs() {}

    static byte[] encode(Object value, Type declared) throws Exception {
        return WRITER.of(declared).encode(value);
    }

    @SuppressWarnings("TypeParameterUnusedInFormals")
    static <V> V decode(byte[] bytes, Type declared) throws Exception {
        return READER.<V>of(declared).decode(bytes);
    }

    static <V> V copy(V value, Type declared) throws Exception {
        return decode(encode(value, declared), declared);
    }

    static <V> V copy(V value) throws Exception {
        return copy(value, value.getClass());
    }

    /**
     * Returns whether a cache would copy these bytes' value. If so, it checks that copies are like a decode, share
     * nothing mutable, and stay so whatever callers do to their own.
     */
    static boolean checkCopies(byte[] bytes, Type declared) throws Exception {
        Object decoded = decode(bytes, declared);
        String expected = describe(decoded);
        Template template =
                ((CopyableCodec<?>) READER.of(declared)).allowsCopies(bytes) ? Template.of(decoded, bytes) : null;
        assertThat(describe(decoded)).isEqualTo(expected);
        if (template == null) {
            return false;
        }
        Set<Object> taken = Collections.newSetFromMap(new IdentityHashMap<>());
        useUp(decoded, taken);
        for (int caller = 0; caller < 2; caller++) {
            Object copy = template.tryCopy();
            assertThat(describe(copy)).isEqualTo(expected);
            useUp(copy, taken);
        }
        return true;
    }

    /** Changes each mutable part of a value, and fails at one that has been taken before. */
    @SuppressWarnings("JavaUtilDate")
    static void useUp(Object value, Set<Object> taken) throws IllegalAccessException {
        if (value == null || value instanceof Enum || Scalar.isImmutable(value.getClass())) {
            return;
        }
        Class<?> type = value.getClass();
        boolean fixed =
                type.getName().matches("java.util.(Optional|ImmutableCollections|Collections.(Empty|Singleton)).*");
        assertThat(fixed || taken.add(value)).as("a %s is not shared", type).isTrue();
        List<Object> parts = new ArrayList<>();
        if (value instanceof Map<?, ?> map) {
            parts.addAll(map.keySet());
            parts.addAll(map.values());
            if (!fixed) {
                map.clear();
            }
        } else if (value instanceof Collection<?> elements) {
            parts.addAll(elements);
            if (!fixed && elements instanceof List<?> list) {
                Collections.fill(list, null);
            } else if (!fixed) {
                elements.clear();
            }
        } else if (value instanceof Optional<?> optional) {
            optional.ifPresent(parts::add);
        } else if (value instanceof Date date) {
            date.setTime(7);
        } else if (type.isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) {
                parts.add(Array.get(value, i));
                Array.set(value, i, Array.get(Array.newInstance(type.getComponentType(), 1), 0));
            }
        }
        for (Field field : Classes.state(type)) {
            parts.add(field.get(value));
            if (!type.isRecord() && !field.getType().isPrimitive()) {
                field.set(value, null);
            }
        }
        for (Object part : parts) {
            useUp(part, taken);
        }
    }

    /** Gives classes, contents, order, comparators, and which references are to one object. */
    static String describe(Object value) {
        return new Graphs().textOf(value);
    }

    private String textOf(Object value) {
        if (value == null) {
            return "null";
        }
        Class<?> type = value.getClass();
        if (value instanceof Enum || (Scalar.of(type) != null && !(value instanceof Date))) {
            return type.getSimpleName() + ":" + value;
        }
        boolean constant = Optional.empty().equals(value)
                || (type.getName().matches("java.util.(\\w*Collections|Arrays).*") && isEmpty(value));
        Integer earlier = constant ? null : ids.putIfAbsent(value, ids.size());
        if (earlier != null) {
            return "#" + earlier;
        }
        StringBuilder text = new StringBuilder(type.getName()).append('(');
        if (value instanceof SortedMap<?, ?> sorted) {
            text.append(textOf(sorted.comparator()));
        } else if (value instanceof SortedSet<?> sorted) {
            text.append(textOf(sorted.comparator()));
        }
        // The order of Set.of and Map.of depends on the order in which they were filled.
        boolean unordered = type.getName().startsWith("java.util.ImmutableCollections");
        if (value instanceof Map<?, ?> map) {
            map.entrySet().stream()
                    .sorted((a, b) -> unordered
                            ? a.getKey().toString().compareTo(b.getKey().toString())
                            : 0)
                    .forEach(entry -> text.append(textOf(entry.getKey()))
                            .append('=')
                            .append(textOf(entry.getValue()))
                            .append(','));
        } else if (value instanceof Collection<?> elements) {
            elements.stream()
                    .sorted((a, b) ->
                            unordered && value instanceof Set ? a.toString().compareTo(b.toString()) : 0)
                    .forEach(element -> text.append(textOf(element)).append(','));
        } else if (value instanceof Optional<?> optional) {
            text.append(textOf(optional.orElse(null)));
        } else if (type.isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) {
                text.append(textOf(Array.get(value, i))).append(',');
            }
        } else if (value instanceof Date) {
            text.append(Scalar.of(type).print(value));
        } else if (Classes.isJdk(type) && !(value instanceof java.util.Comparator)) {
            text.append(value);
        }
        Classes.state(type)
                .forEach(field -> text.append(field.getName())
                        .append('=')
                        .append(textOf(Classes.read(field, value)))
                        .append(','));
        return text.append(')').toString();
    }

    private static boolean isEmpty(Object value) {
        return value instanceof Map<?, ?> map
                ? map.isEmpty()
                : value instanceof Collection<?> elements && elements.isEmpty();
    }
}
