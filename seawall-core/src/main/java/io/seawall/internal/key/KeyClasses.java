package io.seawall.internal.key;

import io.seawall.CodecException;
import io.seawall.internal.reflect.Classes;
import io.seawall.internal.reflect.Scalar;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.net.URI;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Which classes may be part of one cache's keys, and what was learnt about those that it has met. */
final class KeyClasses {

    /**
     * A record, or a class with an {@code equals} of its own.
     *
     * @param plainRecord whether it is a record whose {@code equals} the compiler wrote
     * @param openFields the fields whose declared type does not tell whether their values identify themselves
     */
    private record Composite(List<Field> fields, boolean plainRecord, List<Field> openFields) {}

    private final Map<Class<?>, Composite> composites = new ConcurrentHashMap<>();
    private final Map<String, Class<?>> named = new ConcurrentHashMap<>();

    static Class<?> boxed(Class<?> type) {
        return type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type;
    }

    /** Returns the declared type of an array's elements, or a JDK container's type argument. */
    static Type partOf(Type type, int index) {
        if (type instanceof GenericArrayType array) {
            return array.getGenericComponentType();
        } else if (type instanceof Class<?> plain && plain.isArray()) {
            return plain.getComponentType();
        }
        return type instanceof ParameterizedType generic && isContainer(Classes.raw(type))
                ? generic.getActualTypeArguments()[index]
                : Object.class;
    }

    private static boolean isContainer(Class<?> type) {
        return Classes.isJdk(type)
                && (Iterable.class.isAssignableFrom(type)
                        || Map.class.isAssignableFrom(type)
                        || type == Optional.class);
    }

    /** Refuses a declared type if it is plain already that its keys would be refused. */
    void requireUsable(Class<?> type) {
        requireUsable(type, new HashSet<>());
    }

    private void requireUsable(Class<?> type, Set<Class<?>> visited) {
        if (type.isArray()) {
            requireUsable(type.getComponentType(), visited);
            return;
        }
        boolean open = type == Object.class || Modifier.isAbstract(type.getModifiers());
        boolean container = List.class.isAssignableFrom(type)
                || Set.class.isAssignableFrom(type)
                || Map.class.isAssignableFrom(type)
                || type == Optional.class;
        if (!open && !container && !type.isEnum() && Scalar.of(boxed(type)) == null && visited.add(type)) {
            fields(type).forEach(field -> requireUsable(field.getType(), visited));
        }
    }

    /**
     * Returns the fields that a key of this class is written as.
     *
     * @throws CodecException if they do not identify it
     */
    List<Field> fields(Class<?> type) {
        return composite(type).fields();
    }

    /** Returns the name of a user's class in a key's text. */
    String nameOf(Class<?> type) {
        if (named.get(type.getName()) != type) {
            named.put(type.getName(), type);
        }
        return type.getName();
    }

    /** Finds a class among those met so far, or else beside the declared type. It is not initialized. */
    Class<?> forName(String name, Class<?> declared) throws ClassNotFoundException {
        Class<?> met = named.get(name);
        Class<?> neighbour = Classes.isJdk(declared) ? KeyClasses.class : declared;
        return met != null ? met : Class.forName(name, false, neighbour.getClassLoader());
    }

    boolean identifiesItself(@Nullable Object key) {
        if (key == null || key instanceof Enum) {
            return true;
        }
        if (!(key instanceof Record)) {
            return identifiesItsValues(key.getClass());
        }
        Composite composite = composite(key.getClass());
        List<Field> open = composite.openFields();
        for (int i = 0; i < open.size(); i++) { // by index, so as not to allocate
            if (!identifiesItself(Classes.read(open.get(i), key))) {
                return false;
            }
        }
        return composite.plainRecord();
    }

    /** Equal URIs may differ in letter case, and so in their text. */
    private static boolean identifiesItsValues(Class<?> type) {
        return type.isPrimitive() || type.isEnum() || (Scalar.isImmutable(type) && type != URI.class);
    }

    private Composite composite(Class<?> type) {
        Composite known = composites.get(type);
        return known != null ? known : composites.computeIfAbsent(type, KeyClasses::inspect);
    }

    private static Composite inspect(Class<?> type) {
        Class<?> base = Classes.jdkBase(type);
        if (type == base || (base != Object.class && base != Record.class) || Classes.capturesScope(type)) {
            throw unstable(type, "its state cannot be read from its fields");
        }
        Method equals = equalsOf(type);
        if (equals.getDeclaringClass() == Object.class) {
            throw unstable(type, "it has no equals method, so nothing says when two of them are the same key");
        }
        List<Field> fields = Classes.state(type);
        if (fields.isEmpty() && !type.isRecord() && hasTransientField(type)) {
            throw unstable(type, "all its fields are transient");
        }
        return new Composite(
                fields,
                // The compiler makes its equals final, which nobody does by hand in a class that is final already.
                type.isRecord() && Modifier.isFinal(equals.getModifiers()),
                fields.stream()
                        .filter(field -> !identifiesItsValues(field.getType()))
                        .toList());
    }

    private static boolean hasTransientField(Class<?> type) {
        return List.of(type.getDeclaredFields()).stream().anyMatch(field -> Modifier.isTransient(field.getModifiers()));
    }

    private static Method equalsOf(Class<?> type) {
        try {
            return type.getMethod("equals", Object.class);
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException("Every class has equals", e);
        }
    }

    static CodecException unstable(Class<?> type, String reason) {
        return new CodecException("A " + type.getName() + " cannot be a cache key or a part of one: " + reason
                + ". Use its id, or a record of the strings, numbers, enums and dates that identify it.");
    }
}
