package io.seawall.internal.key;

import io.seawall.internal.reflect.Classes;
import io.seawall.internal.reflect.Scalar;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Type;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a key as text, which {@link KeyParser} reads back. A class is named only where the declared type leaves it
 * open:
 *
 * <pre>
 *                    declared exactly     declared as Object
 * whole number       42                   42
 * string             "a b"                "a b"
 * other scalar       2030-01-31           LocalDate(2030-01-31)
 * enum               RED                  com.shop.Color(RED)
 * record or bean     [42,"a"]             com.shop.Sku[42,"a"]
 * array              [1,2]                array[1,2]
 * list               [1,2]                [1,2]
 * set, map           {1,2} {"a"=1} {=}    the same
 * </pre>
 *
 * A string that is the whole key goes without quotes, unless it could then be taken for something else.
 */
final class KeyWriter {

    static final int MAX_DEPTH = 32;
    static final String PUNCTUATION = "\"[]{}(),=";
    static final String ARRAY = "array";
    static final String OPTIONAL = "Optional";

    private final KeyClasses classes;
    private int depth;

    private KeyWriter(KeyClasses classes) {
        this.classes = classes;
    }

    static String write(Object key, Class<?> declared, KeyClasses classes) {
        if (key instanceof String text && isPlainString(text)) {
            return text;
        }
        return new KeyWriter(classes).text(key, declared);
    }

    /** Tells whether this text, as a whole key of an open type, can only be a string. */
    static boolean isPlainString(String text) {
        return isWord(text) && !isWholeNumber(text) && !text.equals("true") && !text.equals("false");
    }

    static boolean isWholeNumber(String text) {
        int start = text.startsWith("-") ? 1 : 0;
        for (int i = start; i < text.length(); i++) {
            if (text.charAt(i) < '0' || text.charAt(i) > '9') {
                return false;
            }
        }
        return text.length() > start;
    }

    private static boolean isWord(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (PUNCTUATION.indexOf(text.charAt(i)) >= 0) {
                return false;
            }
        }
        return !text.isEmpty() && text.strip().length() == text.length() && !text.equals("null");
    }

    private String text(@Nullable Object value, Type declared) {
        if (value == null) {
            return "null";
        } else if (value instanceof String text) {
            return quoted(text);
        } else if (value instanceof Boolean || isIntegral(value)) {
            return value.toString();
        }
        Class<?> type = Classes.of(value);
        Class<?> expected = KeyClasses.boxed(Classes.raw(declared));
        if (value instanceof Enum<?> constant) {
            return type == expected ? constant.name() : classes.nameOf(type) + "(" + constant.name() + ")";
        }
        Scalar scalar = Scalar.of(type);
        if (scalar != null) {
            String text = scalar.print(value);
            String word = isWord(text) ? text : quoted(text);
            return scalar.type() == expected ? word : scalar.name() + "(" + word + ")";
        }
        if (++depth > MAX_DEPTH) {
            throw KeyClasses.unstable(type, "it contains itself, or is nested over " + MAX_DEPTH + " levels deep");
        }
        String text = compound(value, declared);
        depth--;
        return text;
    }

    private String compound(Object value, Type declared) {
        Class<?> type = value.getClass();
        Class<?> expected = Classes.raw(declared);
        Type part = KeyClasses.partOf(declared, 0);
        if (value instanceof List<?> list) {
            return sequence(list.stream(), part);
        } else if (value instanceof Set<?> set) {
            return sorted(set.stream().map(element -> text(element, part)));
        } else if (value instanceof Map<?, ?> map) {
            Type mapped = Map.class.isAssignableFrom(expected) ? KeyClasses.partOf(declared, 1) : Object.class;
            return map.isEmpty()
                    ? "{=}"
                    : sorted(map.entrySet().stream()
                            .map(entry -> text(entry.getKey(), part) + "=" + text(entry.getValue(), mapped)));
        } else if (value instanceof Optional<?> optional) {
            return OPTIONAL + sequence(optional.stream(), part);
        } else if (type.isArray()) {
            Stream<?> elements = IntStream.range(0, Array.getLength(value)).mapToObj(i -> Array.get(value, i));
            return (expected.isArray() ? "" : ARRAY) + sequence(elements, part);
        }
        List<Field> fields = classes.fields(type);
        StringJoiner text = new StringJoiner(",", type == expected ? "[" : classes.nameOf(type) + "[", "]");
        for (Field field : fields) {
            text.add(text(Classes.read(field, value), field.getGenericType()));
        }
        return text.toString();
    }

    private String sequence(Stream<?> elements, Type declared) {
        return elements.map(element -> text(element, declared)).collect(Collectors.joining(",", "[", "]"));
    }

    private static String sorted(Stream<String> texts) {
        return texts.sorted().collect(Collectors.joining(",", "{", "}"));
    }

    private static boolean isIntegral(Object value) {
        return value instanceof Long
                || value instanceof Integer
                || value instanceof Short
                || value instanceof Byte
                || value instanceof BigInteger;
    }

    private static String quoted(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
