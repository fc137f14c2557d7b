package io.seawall.internal.codec;

import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JavaType;

/** The type that a cache's values are declared with. */
final class DeclaredType {
    private static final int MAX_CLASSES = 32;

    private final String name;
    private final Class<?> boxed;

    /** The type's class, and those of its type arguments in the order in which they are written. */
    private final List<Class<?>> classes = new ArrayList<>();

    private final String signature;

    /** Those classes and all that their fields lead to. Found at first use, since few values need it. */
    private volatile @Nullable List<Class<?>> graph;

    DeclaredType(String name, JavaType type) {
        this.name = name;
        this.boxed = MethodType.methodType(type.getRawClass()).wrap().returnType();
        collect(type);
        this.signature = classes.stream().skip(1).map(Class::getName).collect(Collectors.joining(","));
    }

    String name() {
        return name;
    }

    /** Returns the names of the type arguments, which a stored object does not show. */
    String signature() {
        return signature;
    }

    boolean isObject() {
        return boxed == Object.class;
    }

    boolean isInstance(@Nullable Object value) {
        return boxed.isInstance(value);
    }

    /** Tells whether a stand-in fits each place in this type where the original fits. */
    boolean takesInPlaceOf(Object original, Object standIn) {
        List<Class<?>> known = graph;
        if (known == null) {
            Set<Class<?>> found = new HashSet<>();
            classes.forEach(root -> TypeGraph.walk(root, found::add));
            graph = known = List.copyOf(found);
        }
        return known.stream().noneMatch(type -> type.isInstance(original) && !type.isInstance(standIn));
    }

    /** Tells whether a value that was declared with these type arguments can be one of this type. */
    boolean fits(String other, TrustedClasses trusted) {
        if (other.equals(signature) || other.isEmpty()) {
            return true;
        }
        String[] names = other.split(",", -1);
        for (int i = 0; i < Math.min(names.length, classes.size() - 1); i++) {
            Class<?> own = classes.get(i + 1);
            if (own == Object.class || names[i].equals(Object.class.getName())) {
                // It may stand for a type with arguments of its own, so the rest cannot be lined up.
                return true;
            }
            Class<?> stored = trusted.find(names[i]);
            if (stored == null || !(own.isAssignableFrom(stored) || stored.isAssignableFrom(own))) {
                return false;
            } else if (own.getTypeParameters().length != stored.getTypeParameters().length) {
                return true;
            }
        }
        return true;
    }

    private void collect(JavaType type) {
        if (classes.size() < MAX_CLASSES) {
            classes.add(type.getRawClass());
            type.getBindings().getTypeParameters().forEach(this::collect);
        }
    }
}
