package io.seawall.internal.value;

import io.seawall.internal.reflect.Classes;
import io.seawall.internal.reflect.Scalar;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Decides whether callers may share one instance of a value. When in doubt, they may not. */
public final class Immutability {

    private final Set<Type> visited = new HashSet<>();

    private Immutability() {}

    /** Tells whether nothing that can be reached from a value of this declared type can change. */
    public static boolean isDeep(Type type) {
        return new Immutability().holdsFor(type);
    }

    private boolean holdsFor(Type type) {
        if (!visited.add(type)) {
            return true; // any fault in it is reported by the first visit
        }
        if (type instanceof ParameterizedType generic) {
            return Arrays.stream(generic.getActualTypeArguments()).allMatch(this::holdsFor)
                    && holdsForClass(Classes.raw(generic));
        }
        return type instanceof Class<?> plain && plain.getTypeParameters().length == 0 && holdsForClass(plain);
    }

    /** Takes the class's own type arguments as checked. */
    private boolean holdsForClass(Class<?> type) {
        if (type.isPrimitive() || type.isEnum() || type == Optional.class) {
            return true;
        }
        if (Classes.isJdk(type)) {
            return Scalar.isImmutable(type);
        }
        if (type.isArray() || !Modifier.isFinal(type.getModifiers()) || Classes.capturesScope(type)) {
            return false;
        }
        Class<?> owner = type;
        for (; !Classes.isJdk(owner); owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && !holdsForField(field, type)) {
                    return false;
                }
            }
        }
        return owner == Object.class || owner == Record.class;
    }

    private boolean holdsForField(Field field, Class<?> instanceType) {
        if (!Modifier.isFinal(field.getModifiers())) {
            return false;
        }
        return field.getGenericType() instanceof TypeVariable<?> variable
                ? variable.getGenericDeclaration().equals(instanceType)
                : holdsFor(field.getGenericType());
    }
}
