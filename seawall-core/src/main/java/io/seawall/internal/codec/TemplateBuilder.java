package io.seawall.internal.codec;

import io.seawall.internal.reflect.Classes;
import io.seawall.internal.reflect.Scalar;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes a decoded value apart into a {@link Template}. It knows a closed list of shapes, and gives up at any other. */
final class TemplateBuilder {
    /** Copying recurses on the caller's stack. */
    private static final int MAX_DEPTH = 64;

    /** Stands for a part that cannot be copied. */
    private static final Object REFUSED = new Object();

    private final boolean json;
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());

    /** The containers that hold nothing mutable, and so may occur any number of times. */
    private final Set<Object> shared = Collections.newSetFromMap(new IdentityHashMap<>());

    private int depth;

    private TemplateBuilder(boolean json) {
        this.json = json;
    }

    static @Nullable Template build(Object value, boolean json) {
        try {
            Object root = new TemplateBuilder(json).partFor(value);
            if (isSame(root, REFUSED)) {
                return null;
            }
            return root instanceof Template template
                    ? template
                    : new Template(JdkMakers.ONLY_PART, new Object[] {root});
        } catch (ReflectiveOperationException | RuntimeException | LinkageError | StackOverflowError inDoubt) {
            return null;
        }
    }

    /** Returns the value itself if it is immutable, else what it is copied from, or {@link #REFUSED}. */
    private @Nullable Object partFor(@Nullable Object value) throws ReflectiveOperationException {
        if (value == null || isImmutable(value) || shared.contains(value)) {
            return value;
        } else if (depth == MAX_DEPTH || !seen.add(value)) {
            // A template is a tree, so it would lose a shared reference or a cycle.
            return REFUSED;
        }
        depth++;
        Class<?> type = value.getClass();
        Object part = type.isArray() ? ofArray(value) : Classes.isJdk(type) ? ofJdk(value) : ofFields(value);
        depth--;
        return part;
    }

    private static boolean isImmutable(Object value) {
        return Scalar.isImmutable(value.getClass())
                || value instanceof Enum
                || value instanceof OptionalInt
                || value instanceof OptionalLong
                || value instanceof OptionalDouble;
    }

    private Object ofFields(Object value) throws ReflectiveOperationException {
        ClassShape shape = ClassShape.of(value.getClass());
        if (!shape.isBuiltFromFieldsAlone(json)) {
            return REFUSED;
        }
        List<Field> fields = shape.fields();
        @Nullable Object[] parts = new Object[fields.size()];
        Arrays.setAll(parts, i -> Classes.read(fields.get(i), value));
        return replaceAll(parts) ? new Template(shape.maker(), parts) : REFUSED;
    }

    private Object ofArray(Object array) throws ReflectiveOperationException {
        Class<?> component = array.getClass().getComponentType();
        if (!(array instanceof Object[] elements)) {
            return new Template(JdkMakers.PRIMITIVES, new Object[] {JdkMakers.cloneOfArray(array)});
        }
        @Nullable Object[] parts = new Object[elements.length + 1];
        System.arraycopy(elements, 0, parts, 1, elements.length);
        if (!replaceAll(parts)) {
            return REFUSED;
        }
        parts[0] = component;
        return new Template(JdkMakers.ARRAY, parts);
    }

    @SuppressWarnings("JavaUtilDate")
    private Object ofJdk(Object value) throws ReflectiveOperationException {
        if (value instanceof Date date && Scalar.of(date.getClass()) != null) {
            return date.getClass() == Date.class
                    ? date.clone()
                    : new Template(JdkMakers.SQL_DATE, new Object[] {date.clone()});
        } else if (value instanceof EnumSet<?> set) {
            return new Template(JdkMakers.ENUM_SET, new Object[] {set.clone()});
        } else if (value instanceof EnumMap<?, ?> map) {
            return ofEnumMap(map);
        }
        Template.Maker maker = JdkMakers.ofContainer(value, json);
        if (maker == null) {
            return REFUSED;
        }
        @Nullable Object[] parts = contentsOf(value);
        if (!replaceAll(parts)) {
            return REFUSED;
        }
        boolean flat = Arrays.stream(parts).allMatch(Template::isShared);
        if (flat && JdkMakers.isUnmodifiable(value.getClass())) {
            shared.add(value);
            return value;
        }
        return flat && value instanceof ArrayList<?> list ? list.clone() : new Template(maker, parts);
    }

    private Object ofEnumMap(EnumMap<?, ?> map) throws ReflectiveOperationException {
        @Nullable Object[] parts = Arrays.copyOf(contentsOf(map), 2 * map.size() + 1);
        if (!replaceAll(parts)) {
            return REFUSED;
        }
        EnumMap<?, ?> empty = map.clone();
        empty.clear();
        parts[parts.length - 1] = empty;
        return new Template(JdkMakers.ENUM_MAP, parts);
    }

    /** A map's keys and values take turns. */
    private static @Nullable Object[] contentsOf(Object container) {
        List<@Nullable Object> contents = new ArrayList<>();
        if (container instanceof Map<?, ?> map) {
            map.forEach((key, value) -> {
                contents.add(key);
                contents.add(value);
            });
        } else if (container instanceof Optional<?> optional) {
            optional.ifPresent(contents::add);
        } else {
            contents.addAll((Collection<?>) container);
        }
        return contents.toArray();
    }

    /** Puts each value's part in its place, and returns false if one is refused. */
    private boolean replaceAll(@Nullable Object[] values) throws ReflectiveOperationException {
        for (int i = 0; i < values.length; i++) {
            values[i] = partFor(values[i]);
            if (isSame(values[i], REFUSED)) {
                return false;
            }
        }
        return true;
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isSame(@Nullable Object one, Object other) {
        return one == other;
    }
}
