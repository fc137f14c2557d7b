package io.seawall.internal.codec;

import io.seawall.internal.reflect.Classes;
import io.seawall.internal.reflect.Scalar;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes instances of one plain class. Its own constructor is run only if that gives transient fields a value, since
 * all other fields are set afterwards.
 */
final class Instances {
    private final Constructor<?> constructor;
    private final @Nullable Field singleton;

    /** The transient fields to which the constructor gives a value, with a sample of that. */
    private final Map<Field, Object> presets;

    Instances(Class<?> type, List<Field> transients, @Nullable Field singleton) {
        this.singleton = singleton;
        try {
            Constructor<?> own = type.isRecord() || transients.isEmpty() ? null : Classes.blankConstructor(type);
            this.presets = own == null ? Map.of() : presetsOf(own, transients);
            this.constructor = type.isRecord()
                    ? canonical(type)
                    : own != null && !presets.isEmpty() ? own : Classes.bareConstructor(type);
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException(type.getName() + " cannot be constructed", failure);
        }
    }

    Object newBlank() throws ReflectiveOperationException {
        return singleton != null ? singleton.get(null) : constructor.newInstance();
    }

    Object newRecord(@Nullable Object[] components) throws ReflectiveOperationException {
        return constructor.newInstance(components);
    }

    Template.Maker newMaker(Class<?> type, List<Field> fields) throws ReflectiveOperationException {
        return FieldMaker.of(type, constructor, fields);
    }

    boolean hasPresets() {
        return !presets.isEmpty();
    }

    /** Tells whether the value's transient fields are still as the constructor leaves them. */
    boolean stillHasPresets(Object value) {
        for (Map.Entry<Field, Object> preset : presets.entrySet()) {
            if (!isLike(preset.getValue(), Classes.read(preset.getKey(), value))) {
                return false;
            }
        }
        return true;
    }

    private static boolean isLike(Object preset, @Nullable Object now) {
        if (now == null || now.getClass() != preset.getClass()) {
            return false;
        }
        // A lock or a logger has no equals, and one is as good as another.
        boolean hasEquals = now instanceof Collection
                || now instanceof Map
                || now instanceof Enum
                || Scalar.of(now.getClass()) != null;
        return !hasEquals || preset.equals(now);
    }

    private static Map<Field, Object> presetsOf(Constructor<?> own, List<Field> transients) {
        Object fresh;
        try {
            fresh = own.newInstance();
        } catch (ReflectiveOperationException notMeantToBeCalled) {
            return Map.of();
        }
        Map<Field, Object> presets = new HashMap<>();
        for (Field field : transients) {
            Object value = Classes.read(field, fresh);
            Object zero = Array.get(Array.newInstance(field.getType(), 1), 0);
            if (value != null && !Objects.equals(zero, value)) {
                presets.put(field, value);
            }
        }
        return presets;
    }

    private static Constructor<?> canonical(Class<?> record) throws NoSuchMethodException {
        Constructor<?> canonical = record.getDeclaredConstructor(Arrays.stream(record.getRecordComponents())
                .map(RecordComponent::getType)
                .toArray(Class<?>[]::new));
        canonical.setAccessible(true);
        return canonical;
    }
}
