package io.seawall.spring.internal.config;

import java.lang.reflect.Field;
import java.util.Optional;
import org.springframework.util.ReflectionUtils;

/** Reads what Spring and Redisson hold but do not show. */
public final class Fields {
    private Fields() {}

    /** Returns nothing if the field is null, of another type, or not in this version of the class. */
    public static <T> Optional<T> read(Object owner, String name, Class<T> type) {
        return read(owner, owner.getClass(), name, type);
    }

    /** As {@link #read(Object, String, Class)}, for a field that a subclass may hide with one of its own. */
    public static <T> Optional<T> read(Object owner, Class<?> declaring, String name, Class<T> type) {
        Field field = ReflectionUtils.findField(declaring, name);
        return field == null || !field.trySetAccessible()
                ? Optional.empty()
                : Optional.ofNullable(ReflectionUtils.getField(field, owner))
                        .filter(type::isInstance)
                        .map(type::cast);
    }
}
