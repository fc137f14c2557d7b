package io.seawall.internal.codec;

import static java.lang.invoke.MethodType.methodType;

import io.seawall.internal.reflect.Scalar;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes objects of one plain class from the parts of a {@link Template}, as the codec does: a record by its
 * constructor, and any other by setting its fields. The steps are one method handle, which the JVM compiles as a whole.
 */
final class FieldMaker {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    private FieldMaker() {}

    static Template.Maker of(Class<?> type, Constructor<?> constructor, List<Field> fields)
            throws ReflectiveOperationException {
        MethodHandle make = type.isRecord() ? creator(constructor, fields) : filler(type, fields);
        return parts -> (Object) make.invokeExact(parts);
    }

    private static MethodHandle filler(Class<?> type, List<Field> fields) throws ReflectiveOperationException {
        List<MethodHandle> setters = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            MethodHandle setter = LOOKUP.unreflectSetter(fields.get(i));
            // Shared parts first: a store that directly follows the allocation needs no work for the collector.
            setters.add(
                    isShared(fields.get(i)) ? 0 : setters.size(),
                    MethodHandles.filterArguments(
                            setter.asType(methodType(void.class, Object.class, Object.class)), 1, reader(fields, i)));
        }
        MethodHandle blank = MethodHandles.dropArguments(MethodHandles.identity(Object.class), 1, Object[].class);
        return MethodHandles.foldArguments(MethodHandles.foldArguments(blank, inTurn(setters)), allocator(type));
    }

    /** Returns what makes an instance with every field at zero. Unlike a reflective constructor, it compiles to a plain {@code new}. */
    private static MethodHandle allocator(Class<?> type) throws ReflectiveOperationException {
        // Exported by jdk.unsupported for libraries such as this; by name, as javac's warning cannot be suppressed.
        Class<?> unsafe = Class.forName("sun.misc.Unsafe");
        Field instance = unsafe.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        return MethodHandles.insertArguments(
                LOOKUP.unreflect(unsafe.getMethod("allocateInstance", Class.class)), 0, instance.get(null), type);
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
        return isShared(fields.get(index))
                ? part
                : MethodHandles.filterReturnValue(
                        part, LOOKUP.findStatic(Template.class, "copyPart", methodType(Object.class, Object.class)));
    }

    private static boolean isShared(Field field) {
        Class<?> type = field.getType();
        return type.isPrimitive() || type.isEnum() || Scalar.isImmutable(type);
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
