package io.seawall.internal.key;

import io.seawall.CodecException;
import io.seawall.internal.reflect.Classes;
import io.seawall.internal.reflect.Scalar;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Type;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Reads the text that {@link KeyWriter} writes. As people type it too, it allows spaces between the parts. */
final class KeyParser {

    private final String text;
    private final KeyClasses classes;
    private int position;
    private int depth;

    private KeyParser(String text, KeyClasses classes) {
        this.text = text;
        this.classes = classes;
    }

    static Object parse(String text, Class<?> declared, KeyClasses classes) {
        try {
            KeyParser parser = new KeyParser(text, classes);
            Object key = parser.value(declared);
            if (key == null || parser.peek() >= 0) {
                throw parser.expected(key == null ? "a key" : "the end");
            }
            return key;
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new CodecException(
                    "\"" + text + "\" is not a key of type " + declared.getTypeName() + ": " + e.getMessage()
                            + ". Write it as it appears in Redis, such as 42, RED, 2030-01-31 or [42,\"text\"].",
                    e);
        }
    }

    /** Drops the spaces between the parts of a key, and returns any other text as it is. */
    static String withoutSpaces(String text) {
        KeyParser parser = new KeyParser(text, new KeyClasses());
        StringBuilder tight = new StringBuilder(parser.word());
        if ("[{(".indexOf(parser.peek()) < 0) {
            return text;
        }
        try {
            for (int next = parser.peek(); next >= 0; next = parser.peek()) {
                int start = parser.position;
                if (next == '"') {
                    parser.quoted();
                } else {
                    parser.position++;
                }
                tight.append(text, start, parser.position).append(parser.word());
            }
            return tight.toString();
        } catch (IllegalArgumentException unclosedQuote) {
            return text;
        }
    }

    private @Nullable Object value(Type declared) {
        if (++depth > KeyWriter.MAX_DEPTH + 1) {
            throw new IllegalArgumentException("it is nested too deeply");
        }
        Class<?> expected = KeyClasses.boxed(Classes.raw(declared));
        Object value;
        try {
            value = anyValue(declared, expected);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(String.valueOf(e.getCause() == null ? e : e.getCause()), e);
        }
        if (value == null ? Classes.raw(declared).isPrimitive() : !expected.isInstance(value)) {
            throw expected("a " + expected.getTypeName());
        }
        depth--;
        return value;
    }

    private @Nullable Object anyValue(Type declared, Class<?> expected) throws ReflectiveOperationException {
        if (peek() == '"') {
            String quoted = quoted();
            return expected.isInstance(quoted) ? quoted : scalar(quoted, expected);
        } else if (take('{')) {
            return setOrMap(declared, expected);
        }
        String word = word();
        if (take('(')) {
            Object scalar = scalar(peek() == '"' ? quoted() : word(), classNamed(word, expected));
            require(')');
            return scalar;
        } else if (take('[')) {
            return bracketed(word, declared, expected);
        } else if (word.isEmpty()) {
            throw expected("a value");
        } else if (word.equals("null")) {
            return null;
        } else if (expected.isEnum() || Scalar.of(expected) != null) {
            return scalar(word, expected);
        } else if (KeyWriter.isWholeNumber(word)) {
            BigInteger number = new BigInteger(word);
            return number.bitLength() < Long.SIZE ? (Object) number.longValue() : number;
        }
        return KeyWriter.isPlainString(word) ? word : Boolean.valueOf(word);
    }

    private static Object scalar(String word, Class<?> type) {
        if (type.isEnum()) {
            List<Enum<?>> constants = Arrays.asList((Enum<?>[]) type.getEnumConstants());
            List<Enum<?>> alike = constants.stream()
                    .filter(constant -> constant.name().equalsIgnoreCase(word))
                    .toList();
            return alike.stream()
                    .filter(constant -> alike.size() == 1 || constant.name().equals(word))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException(word + " is not one of "
                            + constants.stream().map(Enum::name).toList()));
        }
        Scalar scalar = Scalar.of(type);
        if (scalar == null) {
            throw new IllegalArgumentException("a " + type.getTypeName() + " is written in square brackets");
        }
        try {
            return scalar.parse(word);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new IllegalArgumentException(word + " is not a " + scalar.name(), e);
        }
    }

    private Class<?> classNamed(String name, Class<?> expected) throws ClassNotFoundException {
        for (Scalar scalar : Scalar.all()) {
            if (scalar.name().equals(name)) {
                return scalar.type();
            }
        }
        Class<?> type = classes.forName(name, expected);
        if (!expected.isAssignableFrom(type)) {
            throw expected("a " + expected.getTypeName());
        }
        return type;
    }

    private Object bracketed(String name, Type declared, Class<?> expected) throws ReflectiveOperationException {
        Type part = KeyClasses.partOf(declared, 0);
        if (name.equals(KeyWriter.OPTIONAL)) {
            List<@Nullable Object> content = elements(index -> part);
            if (content.size() > 1) {
                throw expected("at most one value");
            }
            return Optional.ofNullable(content.isEmpty() ? null : content.get(0));
        } else if (name.equals(KeyWriter.ARRAY) || (name.isEmpty() && expected.isArray())) {
            List<@Nullable Object> elements = elements(index -> part);
            Object array = Array.newInstance(Classes.raw(part), elements.size());
            for (int i = 0; i < elements.size(); i++) {
                Array.set(array, i, elements.get(i));
            }
            return array;
        } else if (name.isEmpty() && expected.isAssignableFrom(ArrayList.class)) {
            return elements(index -> part);
        }
        return composite(name.isEmpty() ? expected : classNamed(name, expected));
    }

    private Object composite(Class<?> type) throws ReflectiveOperationException {
        List<Field> fields = classes.fields(type);
        List<@Nullable Object> values =
                elements(index -> index < fields.size() ? fields.get(index).getGenericType() : Object.class);
        if (values.size() != fields.size()) {
            throw new IllegalArgumentException("a " + type.getSimpleName() + " has the parts "
                    + fields.stream().map(Field::getName).toList());
        }
        if (type.isRecord()) {
            Constructor<?> constructor = type.getDeclaredConstructor(
                    fields.stream().map(Field::getType).toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            return constructor.newInstance(values.toArray());
        }
        Object bean = Classes.blankConstructor(type).newInstance();
        for (int i = 0; i < fields.size(); i++) {
            fields.get(i).set(bean, values.get(i));
        }
        return bean;
    }

    private List<@Nullable Object> elements(IntFunction<Type> declared) {
        List<@Nullable Object> elements = new ArrayList<>();
        if (!take(']')) {
            do {
                elements.add(value(declared.apply(elements.size())));
            } while (take(','));
            require(']');
        }
        return elements;
    }

    private Object setOrMap(Type declared, Class<?> expected) {
        Set<@Nullable Object> set = new LinkedHashSet<>();
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        boolean isMap = take('=');
        if (!isMap && peek() != '}') {
            do {
                Object element = value(KeyClasses.partOf(declared, 0));
                if (set.isEmpty() && (isMap || peek() == '=')) {
                    isMap = true;
                    require('=');
                    boolean typed = Map.class.isAssignableFrom(expected);
                    map.put(element, value(typed ? KeyClasses.partOf(declared, 1) : Object.class));
                } else {
                    set.add(element);
                }
            } while (take(','));
        }
        require('}');
        return isMap ? map : set;
    }

    private String word() {
        int start = position;
        while (position < text.length() && KeyWriter.PUNCTUATION.indexOf(text.charAt(position)) < 0) {
            position++;
        }
        return text.substring(start, position).strip();
    }

    private String quoted() {
        require('"');
        StringBuilder content = new StringBuilder();
        while (position < text.length()) {
            char next = text.charAt(position++);
            if (next == '"') {
                return content.toString();
            }
            content.append(next == '\\' && position < text.length() ? text.charAt(position++) : next);
        }
        throw expected("a closing quote");
    }

    /** Skips spaces, and returns the next character or -1. */
    private int peek() {
        while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
            position++;
        }
        return position < text.length() ? text.charAt(position) : -1;
    }

    private boolean take(char wanted) {
        boolean found = peek() == wanted;
        if (found) {
            position++;
        }
        return found;
    }

    private void require(char wanted) {
        if (!take(wanted)) {
            throw expected("'" + wanted + "'");
        }
    }

    private IllegalArgumentException expected(String what) {
        return new IllegalArgumentException("expected " + what + " near character " + (position + 1));
    }
}
