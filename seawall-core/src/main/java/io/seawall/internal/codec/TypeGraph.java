package io.seawall.internal.codec;

import io.seawall.internal.reflect.Classes;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Follows a type to the classes of its type arguments, its fields and its listed subtypes. It initialises none. */
final class TypeGraph {
    private TypeGraph() {}

    /** Shows each class once to the visitor, which returns whether to go on through that class. */
    static void walk(Type root, Predicate<Class<?>> visitor) {
        Set<Type> visited = new HashSet<>();
        Deque<Type> pending = new ArrayDeque<>(List.of(root));
        for (Type type = pending.poll(); type != null; type = pending.poll()) {
            try {
                if (visited.add(type)) {
                    pending.addAll(partsOf(type, visitor));
                }
            } catch (LinkageError | TypeNotPresentException optionalLibrary) {
                // No value can hold an instance of a class that is not there.
            }
        }
    }

    private static List<Type> partsOf(Type type, Predicate<Class<?>> visitor) {
        if (type instanceof ParameterizedType generic) {
            List<Type> parts = new ArrayList<>(List.of(generic.getActualTypeArguments()));
            parts.add(generic.getRawType());
            return parts;
        } else if (type instanceof GenericArrayType array) {
            return List.of(array.getGenericComponentType());
        } else if (type instanceof WildcardType wildcard) {
            return List.of(wildcard.getUpperBounds());
        } else if (type instanceof TypeVariable<?> variable) {
            return List.of(variable.getBounds());
        } else if (!(type instanceof Class<?> plain)) {
            return List.of();
        } else if (plain.isArray()) {
            return List.of(plain.getComponentType());
        } else {
            return visitor.test(plain) && !plain.isEnum() ? heldBy(plain) : List.of();
        }
    }

    private static List<Type> heldBy(Class<?> type) {
        List<Type> types = new ArrayList<>(Subtypes.familyOf(type));
        for (Class<?> owner = type; owner != null && !Classes.isJdk(owner); owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0 && !field.isSynthetic()) {
                    types.add(field.getGenericType());
                }
            }
            if (owner.getGenericSuperclass() instanceof ParameterizedType parent) {
                types.addAll(List.of(parent.getActualTypeArguments()));
            }
        }
        return types;
    }
}
