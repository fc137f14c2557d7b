package io.seawall.internal.codec;

import io.seawall.internal.reflect.Classes;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The subtypes that a type itself lists, by being sealed or through {@code @JsonSubTypes}. */
final class Subtypes {
    /** Not the whole name: that would be rewritten when Seawall's own Jackson is moved to another package. */
    private static final String ANNOTATION = ".annotation.JsonSubTypes";

    private Subtypes() {}

    /** Returns the type and its listed subtypes. */
    static Set<Class<?>> familyOf(Class<?> type) {
        Set<Class<?>> family = new HashSet<>();
        collect(type, family);
        family.removeIf(member -> !type.isAssignableFrom(member));
        return family;
    }

    /** Looks upwards too, as {@code @JsonSubTypes} usually lists a whole hierarchy at its root. */
    private static void collect(@Nullable Class<?> type, Set<Class<?>> family) {
        if (type == null || Classes.isJdk(type) || !family.add(type) || type.isEnum()) {
            return;
        }
        if (type.isSealed()) {
            for (Class<?> permitted : type.getPermittedSubclasses()) {
                collect(permitted, family);
            }
        }
        annotatedOn(type).forEach(subtype -> collect(subtype, family));
        collect(type.getSuperclass(), family);
        for (Class<?> parent : type.getInterfaces()) {
            collect(parent, family);
        }
    }

    private static List<Class<?>> annotatedOn(Class<?> type) {
        List<Class<?>> listed = new ArrayList<>();
        for (Annotation annotation : type.getAnnotations()) {
            if (annotation.annotationType().getName().endsWith(ANNOTATION)
                    && valueOf(annotation) instanceof Annotation[] entries) {
                for (Annotation entry : entries) {
                    if (valueOf(entry) instanceof Class<?> subtype) {
                        listed.add(subtype);
                    }
                }
            }
        }
        return listed;
    }

    private static @Nullable Object valueOf(Annotation annotation) {
        try {
            return annotation.annotationType().getMethod("value").invoke(annotation);
        } catch (ReflectiveOperationException notJacksons) {
            return null;
        }
    }
}
