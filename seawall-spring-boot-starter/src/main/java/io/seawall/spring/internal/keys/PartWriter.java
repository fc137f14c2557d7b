package io.seawall.spring.internal.keys;

import io.seawall.CodecException;
import io.seawall.admin.TextForms;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ObjectUtils;

/**
 * Writes the parts of one key, in the grammar of Seawall's own API. It departs from that in two ways. Where the
 * declared type is open, as an argument's is, a value goes by its {@code toString} alone, as it does in Spring. And an
 * object is written as:
 *
 * <pre>
 * its toString        if it has no equals, or its toString is a bare value that shows all that equals compares
 * com.x.Sku[42,null]  the fields that equals compares, if they give its toString, and that shows them
 * com.x.User[#9f2c]   otherwise: a digest of those fields and its toString
 * </pre>
 */
final class PartWriter {
    private static final int MAX_DEPTH = 32;
    private static final Function<Object, String> TYPED = TextForms.keyWriter(Object.class);

    /** Spring prints a set and a list alike, so an eviction also needs the text that the other would have. */
    enum Grouping {
        AS_THEY_ARE,
        AS_LISTS,
        AS_SETS
    }

    private final KeyClasses classes;
    private final Grouping grouping;

    /** The strings, numbers and dates that the text shows, which an enclosing object's {@code toString} must show too. */
    private final List<String> revealed = new ArrayList<>();

    private int depth;
    private int enclosingObjects;
    private boolean tooDeep;
    private boolean hasOpaquePart;
    private boolean addsToToString;

    PartWriter(KeyClasses classes, Grouping grouping) {
        this.classes = classes;
        this.grouping = grouping;
    }

    /** Tells whether the key's own {@code toString} should be its text: a part has no other, and it loses nothing. */
    boolean prefersToString() {
        return hasOpaquePart && !addsToToString;
    }

    static Collection<?> elementsOf(Object sequence) {
        if (sequence instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.duplicate().get(bytes);
            return elementsOf(bytes);
        }
        return sequence instanceof Collection<?> all ? all : Arrays.asList(ObjectUtils.toObjectArray(sequence));
    }

    /** Writes a method's arguments, or the elements of a key that is a collection. */
    String elements(Collection<?> elements, boolean sorted) {
        depth++;
        String text = joined(elements, Object.class, sorted);
        depth--;
        return text;
    }

    String text(@Nullable Object value, Type declared) {
        if (value == null) {
            return "null";
        } else if (value instanceof Boolean) {
            return value.toString();
        } else if (value instanceof Named named) {
            addsToToString = true;
            return named.text();
        } else if (isIntegral(value)) {
            String digits = value.toString();
            reveal(digits.equals("0") ? "" : digits);
            return digits;
        }
        Class<?> expected = raw(declared);
        if (value instanceof String string) {
            reveal(string);
            return string(string, expected);
        }
        KeyClass type = classes.of(value);
        if (++depth > MAX_DEPTH) {
            tooDeep = true;
            throw new NoStableText(type);
        }
        String text = switch (type.kind) {
            case SCALAR -> scalar(value, type, expected);
            case ENUM -> constant((Enum<?>) value, type, expected);
            case DATE -> date(value, expected);
            case SEQUENCE, SET -> container(value, type, () -> collection(value, type, declared));
            case MAP -> container(value, type, () -> map((Map<?, ?>) value, declared));
            case OPTIONAL -> "Optional" + joined(((Optional<?>) value).stream().toList(), partOf(declared, 0), false);
            case HIBERNATE_PROXY -> behindProxy(value, declared);
            case FIELDS ->
                type.showsAllFields ? fields(type, type.valuesOf(value), expected) : object(value, type, expected);
            case OPAQUE -> opaque(type, type.hasToString ? value.toString() : null, expected);
        };
        depth--;
        return text;
    }

    private String behindProxy(Object proxy, Type declared) {
        depth--;
        String text = text(Entities.behind(proxy), declared);
        depth++;
        return text;
    }

    private String string(String string, Class<?> expected) {
        addsToToString |= string.equals("null") || (string.isEmpty() && depth > 1) || hasPunctuation(string);
        return expected == Object.class ? Texts.part(string) : Texts.quoted(string);
    }

    private String scalar(Object value, KeyClass type, Class<?> expected) {
        String shown = value.toString();
        if (value instanceof CharSequence
                || value instanceof Character
                || value instanceof UUID
                || value instanceof URI
                || value instanceof Temporal
                || (value instanceof Number number && number.doubleValue() != 0)) {
            reveal(shown);
        }
        if (expected == Object.class) {
            return string(shown, expected);
        }
        try {
            return type.jdk ? typed(value, expected) : opaque(type, shown, expected);
        } catch (CodecException notOneOfTheApisScalars) {
            return opaque(type, shown, expected);
        }
    }

    private String date(Object date, Class<?> expected) {
        addsToToString = true;
        reveal(date.toString());
        return typed(date, expected);
    }

    /** Writes {@code LocalDate(2030-01-31)}, or what is in the brackets if the declared type is exact. */
    private static String typed(Object scalar, Class<?> expected) {
        String named = TYPED.apply(scalar);
        boolean exact = expected == scalar.getClass() || (expected == ZoneId.class && !(scalar instanceof ZoneOffset));
        return exact && named.endsWith(")") ? named.substring(named.indexOf('(') + 1, named.length() - 1) : named;
    }

    private String constant(Enum<?> constant, KeyClass type, Class<?> expected) {
        if (expected == Object.class && type.distinctLabels) {
            return string(String.valueOf(constant.toString()), expected);
        }
        addsToToString |= !type.distinctLabels;
        return expected == type.type ? constant.name() : type.type.getName() + "(" + constant.name() + ")";
    }

    /** Writes the content, or a digest if the container's own {@code toString} hides some of that or may add to it. */
    private String container(Object value, KeyClass type, Supplier<String> content) {
        String shown = type.hasOwnToString ? String.valueOf(value.toString()) : null;
        if (shown == null || shown.equals(printedByTheJdk(value))) {
            return content.get();
        }
        int revealedBefore = revealed.size();
        enclosingObjects++;
        try {
            String text = content.get();
            List<String> own = revealed.subList(revealedBefore, revealed.size());
            if (!type.hasMoreThanContent && own.stream().allMatch(shown::contains)) {
                return text;
            }
            own.clear();
            addsToToString = true;
            return Texts.digest(type.type, Texts.showsAnIdentity(shown) ? text : text + shown);
        } finally {
            enclosingObjects--;
        }
    }

    private static String printedByTheJdk(Object container) {
        return container instanceof Map<?, ?> map
                ? new LinkedHashMap<>(map).toString()
                : new ArrayList<>(elementsOf(container)).toString();
    }

    private String collection(Object value, KeyClass type, Type declared) {
        boolean set = type.kind == KeyClass.Kind.SET;
        if (raw(declared) == Object.class) {
            set = grouping == Grouping.AS_THEY_ARE ? set : grouping == Grouping.AS_SETS;
        }
        // A set prints in no fixed order, and an array prints its elements only if it is an argument.
        addsToToString |= set || (!(value instanceof Collection) && (depth > 2 || value instanceof ByteBuffer));
        return joined(elementsOf(value), partOf(declared, 0), set);
    }

    private String joined(Collection<?> elements, Type declared, boolean sorted) {
        List<String> texts = new ArrayList<>(elements.size());
        for (Object element : elements) {
            texts.add(text(element, declared));
        }
        return sorted ? sorted(texts) : "[" + String.join(",", texts) + "]";
    }

    private String map(Map<?, ?> map, Type declared) {
        List<String> texts = new ArrayList<>(map.size());
        map.forEach((key, value) -> texts.add(text(key, partOf(declared, 0)) + "=" + text(value, partOf(declared, 1))));
        return texts.isEmpty() ? "{=}" : sorted(texts);
    }

    private static String sorted(List<String> texts) {
        Collections.sort(texts);
        return "{" + String.join(",", texts) + "}";
    }

    private String opaque(KeyClass type, @Nullable String shown, Class<?> expected) {
        if (shown == null || Texts.showsAnIdentity(shown)) {
            throw new NoStableText(type);
        }
        reveal(shown);
        if (expected == Object.class && !type.jdk && type.isBare(shown)) {
            return string(shown, expected);
        }
        hasOpaquePart = true;
        return Texts.quoted(shown);
    }

    private String object(Object value, KeyClass type, Class<?> expected) {
        String shown = type.hasToString ? value.toString() : null;
        boolean mayGoBare = shown != null && expected == Object.class && type.isBare(shown);
        @Nullable Object[] values = type.valuesOf(value);
        Coverage coverage = shown == null ? Coverage.PARTIAL : coverage(shown, type, values, false);
        if (shown != null && coverage != Coverage.PARTIAL && !mayGoBare && type.allFieldsAreState) {
            // The usual DTO, which needs no copy.
            return fields(type, values, expected);
        }
        Identity identity = Identity.of(value, type);
        if (identity == null) {
            return opaque(type, shown, expected);
        }
        if (shown != null && mayGoBare && !Texts.showsAnIdentity(shown) && standsFor(shown, value, identity)) {
            reveal(shown);
            return string(shown, expected);
        }
        int depthBefore = depth;
        int objectsBefore = enclosingObjects++;
        int revealedBefore = revealed.size();
        try {
            return hiddenIfNeeded(fields(type, identity.values(), expected), identity, shown, revealedBefore);
        } catch (RuntimeException unwritableField) {
            // A cycle is left to the outermost object, or every path around it would be walked.
            if (shown == null || (tooDeep && objectsBefore > 0)) {
                throw unwritableField;
            }
            tooDeep = false;
            depth = depthBefore;
            revealed.subList(revealedBefore, revealed.size()).clear();
            return opaque(type, shown, expected);
        } finally {
            enclosingObjects = objectsBefore;
        }
    }

    private String hiddenIfNeeded(String fields, Identity identity, @Nullable String shown, int revealedBefore) {
        List<String> own = revealed.subList(revealedBefore, revealed.size());
        addsToToString = true;
        String text = fields;
        if (shown == null) {
            // Spring refuses it as a whole key, and an enclosing object's toString decides for all that is in it.
            if (depth == 1 || enclosingObjects > 1 || own.isEmpty()) {
                return fields;
            }
        } else if (!Texts.showsAnIdentity(shown) && !identity.accountsFor(shown)) {
            text += shown;
        } else if (own.stream().allMatch(shown::contains)) {
            return fields;
        }
        own.clear();
        return Texts.digest(identity.type().type, text);
    }

    private String fields(KeyClass type, @Nullable Object[] values, Class<?> expected) {
        StringJoiner text = new StringJoiner(",", type.type == expected ? "[" : type.type.getName() + "[", "]");
        for (int i = 0; i < values.length; i++) {
            Field field = type.fields.get(i);
            Object value = values[i];
            if (field.getType() == char[].class || field.getType() == byte[].class) {
                // No toString shows these by itself, and single digits would be found in most.
                reveal(value == null ? "" : ObjectUtils.nullSafeToString(value));
            }
            if (KeyClass.isState(field)) {
                text.add(text(value, field.getGenericType()));
            } else if (value != null && !value.equals(type.blanks()[i])) {
                text.add(field.getName() + "=" + text(value, field.getGenericType()));
            }
        }
        return text.toString();
    }

    /** Tells whether this {@code toString} is enough to tell the object from all that are not equal to it. */
    private boolean standsFor(String shown, Object value, Identity identity) {
        KeyClass type = identity.type();
        if (coverage(shown, type, identity.values(), true) == Coverage.UNAMBIGUOUS) {
            return !identity.hasLookalike(shown);
        }
        // A wrapper that ignores letter case, for example.
        try {
            return type.fields.size() == 1
                    && type.fields.get(0).getType() == String.class
                    && value.equals(type.build(new Object[] {shown}));
        } catch (RuntimeException refused) {
            return false;
        }
    }

    private Coverage coverage(String shown, KeyClass type, @Nullable Object[] values, boolean skipBlanks) {
        @Nullable Object[] blanks = type.blanks();
        List<String> labels = new ArrayList<>(values.length);
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            boolean blank = value == null || (blanks[i] != null && value.equals(blanks[i]));
            if (blank && (skipBlanks || !KeyClass.isState(type.fields.get(i)))) {
                continue;
            }
            String label = value == null ? "null" : labelOf(value, 0);
            if (label == null || (value != null && label.equals("null"))) {
                return Coverage.PARTIAL;
            }
            labels.add(label);
        }
        return Coverage.of(shown, labels);
    }

    /** Returns the {@code toString} of a scalar or of a wrapper around one, and calls that of nothing else. */
    private @Nullable String labelOf(Object value, int wrappers) {
        KeyClass type = classes.of(value);
        if (type.kind == KeyClass.Kind.SCALAR || type.distinctLabels) {
            return value.toString();
        }
        Object wrapped = type.hasToString && type.fields.size() == 1 && wrappers < 3 ? type.valuesOf(value)[0] : null;
        String label = wrapped == null ? null : labelOf(wrapped, wrappers + 1);
        return label != null && label.equals(value.toString()) ? label : null;
    }

    private void reveal(String value) {
        if (enclosingObjects > 0 && !value.isEmpty()) {
            revealed.add(value);
        }
    }

    private static boolean hasPunctuation(String string) {
        for (int i = 0; i < string.length(); i++) {
            if (",=[]{}".indexOf(string.charAt(i)) >= 0) {
                return true;
            }
        }
        return false;
    }

    private static boolean isIntegral(Object value) {
        return value instanceof Long
                || value instanceof Integer
                || value instanceof Short
                || value instanceof Byte
                || value instanceof BigInteger;
    }

    /** Returns the class of a declared type, boxed; {@code Object} for a type variable. */
    private static Class<?> raw(Type type) {
        if (type instanceof Class<?> plain) {
            return ClassUtils.resolvePrimitiveIfNecessary(plain);
        } else if (type instanceof ParameterizedType generic) {
            return raw(generic.getRawType());
        } else if (type instanceof WildcardType wildcard) {
            return raw(wildcard.getUpperBounds()[0]);
        }
        return type instanceof GenericArrayType ? Object[].class : Object.class;
    }

    /** Returns the declared type of an array's elements, or a JDK container's type argument. */
    private static Type partOf(Type type, int index) {
        if (type instanceof GenericArrayType array) {
            return array.getGenericComponentType();
        } else if (type instanceof Class<?> plain && plain.isArray()) {
            return plain.getComponentType();
        }
        return type instanceof ParameterizedType generic
                        && raw(type).getName().startsWith("java.")
                        && index < generic.getActualTypeArguments().length
                ? generic.getActualTypeArguments()[index]
                : Object.class;
    }
}
