package io.seawall.spring.internal.caching;

import io.seawall.CodecException;
import io.seawall.admin.TextForms;
import java.lang.reflect.Field;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.util.ReflectionUtils;

/**
 * Gives Spring's keys their text. As in Spring's Redis cache, {@code 42}, {@code 42L} and {@code "42"} are one key, and
 * it is the key that a cache built with Seawall's own API has for them.
 */
final class SpringKeys {
    private final Function<Object, String> anyKey = TextForms.keyWriter(Object.class);
    private final Function<Object[], String> arguments = TextForms.keyWriter(Object[].class);
    private final Field argumentsOfSimpleKey =
            Objects.requireNonNull(ReflectionUtils.findField(SimpleKey.class, "params"));

    SpringKeys() {
        ReflectionUtils.makeAccessible(argumentsOfSimpleKey);
    }

    String textOf(Object key, CacheSetup setup) {
        String prefix = setup.keyPrefix().get();
        return prefix.isEmpty() ? textOf(key) : prefix + textOf(key);
    }

    /** Returns the text of a key's entry, or null if it has no stable text and so no entry. */
    @Nullable
    String entryOf(Object key, CacheSetup setup) {
        return textOf(key, setup);
    }

    /** Returns the texts of all entries that an eviction of this key removes, its own first. */
    List<String> evictedBy(Object key, CacheSetup setup) {
        return List.of(textOf(key, setup));
    }

    private String textOf(Object key) {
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
                    ? arguments.apply(
                            (Object[]) Objects.requireNonNull(ReflectionUtils.getField(argumentsOfSimpleKey, key)))
                    : anyKey.apply(key);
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
