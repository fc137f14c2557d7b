package io.seawall.spring.internal.caching;

import io.seawall.CodecException;
import io.seawall.internal.key.KeyFormat;
import java.lang.reflect.Field;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.Objects;
import java.util.UUID;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.util.ReflectionUtils;

/**
 * Gives Spring's keys their text. As in Spring's Redis cache, {@code 42}, {@code 42L} and {@code "42"} are one key, and
 * it is the key that a cache built with Seawall's own API has for them.
 */
final class SpringKeys {
    private final KeyFormat<Object> anyKey = KeyFormat.of(Object.class);
    private final KeyFormat<Object[]> arguments = KeyFormat.of(Object[].class);
    private final Field argumentsOfSimpleKey =
            Objects.requireNonNull(ReflectionUtils.findField(SimpleKey.class, "params"));

    SpringKeys() {
        ReflectionUtils.makeAccessible(argumentsOfSimpleKey);
    }

    String textOf(Object key) {
        if (key instanceof Enum<?> constant) {
            return constant.name();
        }
        if (key instanceof CharSequence
                || key instanceof Number
                || key instanceof Boolean
                || key instanceof Character
                || key instanceof UUID
                || key instanceof Temporal) {
            return key.toString();
        }
        try {
            return key instanceof SimpleKey
                    ? arguments.text(
                            (Object[]) Objects.requireNonNull(ReflectionUtils.getField(argumentsOfSimpleKey, key)))
                    : anyKey.text(key);
        } catch (CodecException noStableForm) {
            // Spring's Redis cache takes any key that has its own toString, and applications rely on that.
            if (hasOwnText(key)) {
                return key.toString();
            }
            throw noStableForm;
        }
    }

    private boolean hasOwnText(Object key) {
        if (key instanceof SimpleKey) {
            Object[] parts = (Object[]) Objects.requireNonNull(ReflectionUtils.getField(argumentsOfSimpleKey, key));
            return Arrays.stream(parts).allMatch(part -> part == null || hasOwnText(part));
        }
        return Objects.requireNonNull(ReflectionUtils.findMethod(key.getClass(), "toString"))
                        .getDeclaringClass()
                != Object.class;
    }
}
