package io.seawall.internal.codec;

import static java.lang.invoke.MethodType.methodType;

import io.seawall.internal.reflect.Scalar;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes objects of one plain class from the parts of a {@link Template}, as the codec does: a record by its
 * constructor, and any other by setting its fields. The steps are one method handle, which the JVM compiles as a whole.
 */
final class FieldMaker {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    private FieldMaker() {}

    static Template.Maker of(Constructor<?> constructor, List<Field> fields) throws ReflectiveOperationException {
        if (constructor.getDeclaringClass().isRecord()) {
            MethodHandle create = creator(constructor, fields);
            return parts -> (Object) create.invokeExact(parts);
        }
        List<MethodHandle> setters = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            MethodHandle setter = LOOKUP.unreflectSetter(fields.get(i));
            setters.add(MethodHandles.filterArguments(
                    setter.asType(methodType(void.class, Object.class, Object.class)), 1, reader(fields, i)));
        }
        MethodHandle fill = inTurn(setters);
        @Nullable Object[] noArguments = {};
        return parts -> {
            Object blank = constructor.newInstance(noArguments);
            fill.invokeExact(blank, parts);
            return blank;
        };
    }

    private static MethodHandle creator(Constructor<?> canonical, List<Field> fields)
            throws ReflectiveOperationException {
        MethodHandle create = LOOKUP.unreflectConstructor(canonical).asFixedArity();
        MethodHandle[] readers = new MethodHandle[fields.size()];
        for (int i = 0; i < readers.length; i++) {
            readers[i] = reader(fields, i);
        }
        return MethodHandles.permuteArguments(
                MethodHandles.filterArguments(create.asType(create.type().generic()), 0, readers),
                methodType(Object.class, Object[].class),
                new int[readers.length]);
    }

    /** Returns what takes a field's value from the parts. It names no user's class, which the JDK might then cache. */
    private static MethodHandle reader(List<Field> fields, int index) throws ReflectiveOperationException {
        MethodHandle part = MethodHandles.insertArguments(MethodHandles.arrayElementGetter(Object[].class), 1, index);
        Class<?> type = fields.get(index).getType();
        return type.isPrimitive() || type.isEnum() || Scalar.isImmutable(type)
                ? part
                : MethodHandles.filterReturnValue(
                        part, LOOKUP.findStatic(Template.class, "copyPart", methodType(Object.class, Object.class)));
    }

    /** Joins them by halves, so that a class of many fields does not nest its calls deeply. */
    private static MethodHandle inTurn(List<MethodHandle> steps) {
        if (steps.size() <= 1) {
            return steps.isEmpty()
                    ? MethodHandles.empty(methodType(void.class, Object.class, Object[].class))
                    : steps.get(0);
        }
        int half = steps.size() / 2;
        return MethodHandles.foldArguments(inTurn(steps.subList(half, steps.size())), inTurn(steps.subList(0, half)));
    }
}
