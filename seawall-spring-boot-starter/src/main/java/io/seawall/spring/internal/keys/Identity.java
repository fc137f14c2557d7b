package io.seawall.spring.internal.keys;

import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An object cut down to what its {@code equals} compares. It is found by blanking each field of a copy, and putting
 * the field back if the copy is then no longer equal. This is done for each key and not once for the class: {@code
 * equals} may choose its fields by their values, and nodes that had seen different keys would then disagree.
 *
 * @param values the object's fields, blank where they make no difference
 * @param cut whether any field was blanked
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared, and does not outlive one key.
record Identity(KeyClass type, @Nullable Object[] values, boolean cut) {

    /** Returns null if not even a full copy is equal to the object. */
    static @Nullable Identity of(Object object, KeyClass type) {
        @Nullable Object[] original = type.valuesOf(object);
        if (type.equalByAllFields) {
            return new Identity(type, original, false);
        }
        @Nullable Object[] values = original.clone();
        @Nullable Object[] blanks = type.blanks();
        Object reference = object;
        List<Integer> kept = List.of();
        Entities.Mapping entity = type.entity;
        if (entity != null && entity.ids().stream().noneMatch(id -> Objects.equals(values[id], blanks[id]))) {
            // The id stands for the row's associations, which equals would otherwise load.
            kept = entity.ids();
            for (int association : entity.associations()) {
                values[association] = kept.contains(association) ? values[association] : null;
            }
            reference = type.build(values);
        }
        Object copy = equalCopy(reference, type, null, values, 0);
        if (copy == null) {
            return null;
        }
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            if (value == null || (blanks[i] != null && value.equals(blanks[i])) || kept.contains(i)) {
                continue;
            }
            values[i] = blanks[i];
            if (equalCopy(reference, type, copy, values, i) == null) {
                values[i] = value;
                copy = type.type.isRecord() ? copy : type.update(copy, values, i);
            }
        }
        for (int i = 0; i < values.length; i++) {
            values[i] = isStoredHash(type.fields.get(i)) ? blanks[i] : values[i];
        }
        return new Identity(type, values, !Arrays.equals(values, original, (a, b) -> isSame(a, b) ? 0 : 1));
    }

    /** Tells whether these fields are enough to give the object's {@code toString}. */
    boolean accountsFor(String shown) {
        return !cut || prints(values, shown);
    }

    /** Tells whether a value could be in an empty field instead, and print the same: the toString skips nulls. */
    boolean hasLookalike(String shown) {
        for (int empty = 0; empty < values.length; empty++) {
            for (int full = 0; values[empty] == null && full < values.length; full++) {
                if (values[full] != null && type.fields.get(empty).getType().isInstance(values[full])) {
                    @Nullable Object[] moved = values.clone();
                    moved[empty] = values[full];
                    moved[full] = type.blanks()[full];
                    if (prints(moved, shown)) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private boolean prints(@Nullable Object[] fields, String shown) {
        try {
            return shown.equals(type.build(fields).toString());
        } catch (RuntimeException needsABlankedField) {
            return false;
        }
    }

    private static @Nullable Object equalCopy(
            Object reference, KeyClass type, @Nullable Object earlier, @Nullable Object[] values, int changed) {
        try {
            Object copy = earlier == null ? type.build(values) : type.update(earlier, values, changed);
            return reference.equals(copy) ? copy : null;
        } catch (RuntimeException | StackOverflowError needsTheFieldOrLoops) {
            return null;
        }
    }

    /** Such a field may differ between JVMs, and says nothing that the others do not. */
    private static boolean isStoredHash(Field field) {
        return field.getType() == int.class
                && !KeyClass.isState(field)
                && field.getName().toLowerCase(Locale.ROOT).contains("hash");
    }

    @SuppressWarnings("ReferenceEquality") // Each value is either the original's own, or a blank.
    private static boolean isSame(@Nullable Object one, @Nullable Object other) {
        return one == other;
    }
}
