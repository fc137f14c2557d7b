package io.seawall.internal.reflect;

import io.seawall.CodecException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the stored forms need to know about a user's class. */
public final class Classes {

    private Classes() {}

    /** Returns the class of a declared type; {@code Object} for a type variable. */
    public static Class<?> raw(Type type) {
        if (type instanceof Class<?> plain) {
            return plain;
        } else if (type instanceof ParameterizedType generic) {
            return raw(generic.getRawType());
        } else if (type instanceof GenericArrayType array) {
            return raw(array.getGenericComponentType()).arrayType();
        } else if (type instanceof WildcardType wildcard) {
            return raw(wildcard.getUpperBounds()[0]);
        }
        return Object.class;
    }

    /** Returns a value's class, looking past the body of an enum constant. */
    public static Class<?> of(Object value) {
        return value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
    }

    @SuppressWarnings("ReferenceEquality")
    public static boolean isJdk(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader == ClassLoader.getPlatformClassLoader();
    }

    /** Tells whether instances hold what no field shows: an enclosing object, or captured variables. */
    public static boolean capturesScope(Class<?> type) {
        return type.isHidden() || (type.getEnclosingClass() != null && !Modifier.isStatic(type.getModifiers()));
    }

    /** Returns the nearest of a class and its superclasses that belongs to the JDK. */
    public static Class<?> jdkBase(Class<?> type) {
        Class<?> base = type;
        while (!isJdk(base) && base.getSuperclass() != null) {
            base = base.getSuperclass();
        }
        return base;
    }

    /**
     * Returns the fields that make up an instance's state, made accessible and in an order that is the same in every
     * JVM. It leaves out transient ones and those of JDK superclasses.
     */
    public static List<Field> state(Class<?> type) {
        List<Field> state = new ArrayList<>();
        for (Class<?> owner = type; owner != null && !isJdk(owner); owner = owner.getSuperclass()) {
            state.addAll(
                    0,
                    Arrays.stream(owner.getDeclaredFields())
                            .filter(Classes::isState)
                            .sorted(order(owner))
                            .toList());
        }
        for (Field field : state) {
            if (!field.trySetAccessible()) {
                throw new CodecException("The fields of " + type.getName() + " cannot be read. Add \"opens "
                        + field.getDeclaringClass().getPackageName() + ";\" to its module-info.java.");
            }
        }
        return List.copyOf(state);
    }

    /** Tells whether a field is one of those that {@link #state} returns. */
    public static boolean isState(Field field) {
        return (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0 && !field.isSynthetic();
    }

    private static Comparator<Field> order(Class<?> owner) {
        if (!owner.isRecord()) {
            return Comparator.comparing(Field::getName);
        }
        List<String> components = Arrays.stream(owner.getRecordComponents())
                .map(component -> component.getName())
                .toList();
        return Comparator.comparingInt(field -> components.indexOf(field.getName()));
    }

    /** Reads a field that came from {@link #state}. */
    public static @Nullable Object read(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    /**
     * Returns a constructor that takes no arguments: the class's own, so that its field initializers run, or else one
     * that leaves every field at zero, as Java serialization does.
     */
    public static Constructor<?> blankConstructor(Class<?> type) throws ReflectiveOperationException {
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (constructor.getParameterCount() == 0 && constructor.trySetAccessible()) {
                return constructor;
            }
        }
        return bareConstructor(type);
    }

    /** Returns a constructor that runs none of the class's code, and leaves every field at zero. */
    public static Constructor<?> bareConstructor(Class<?> type) throws ReflectiveOperationException {
        // Exported by jdk.unsupported for libraries such as this; by name, as javac's warning cannot be suppressed.
        Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
        return (Constructor<?>) factory.getMethod("newConstructorForSerialization", Class.class, Constructor.class)
                .invoke(factory.getMethod("getReflectionFactory").invoke(null), type, Object.class.getConstructor());
    }
}
