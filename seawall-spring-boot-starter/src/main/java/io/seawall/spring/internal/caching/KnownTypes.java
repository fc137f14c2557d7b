package io.seawall.spring.internal.caching;

import io.seawall.Codec;
import io.seawall.ValueType;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.ResolvableType;

/**
 * The value types that this application has declared or stored. A stored value can name one of them and no other, so
 * nothing in Redis makes a class load.
 */
final class KnownTypes {
    private static final int MAX_TYPES = 10_000;

    private final Map<String, Known> byName = new ConcurrentHashMap<>();

    record Known(String name, Codec<Object> codec) {}

    KnownTypes(BeanFactory beans) {
        learn(Object.class);
    }

    Known learn(Type type) {
        String name = type.getTypeName();
        Known known = byName.get(name);
        if (known == null) {
            known = new Known(name, Codec.json(ValueType.of(type)));
            if (byName.size() < MAX_TYPES) {
                byName.putIfAbsent(name, known);
            }
        }
        return known;
    }

    @Nullable
    Known find(String name) {
        return byName.get(name);
    }

    /** Returns a value's own type, taking a collection's elements to be like its first. */
    static Type typeOf(Object value) {
        return resolve(value).getType();
    }

    private static ResolvableType resolve(Object value) {
        if (value instanceof Map<?, ?> map) {
            return ResolvableType.forClassWithGenerics(
                    map instanceof SortedMap ? TreeMap.class : Map.class,
                    elementOf(map.keySet()),
                    elementOf(map.values()));
        }
        if (value instanceof Collection<?> elements) {
            return ResolvableType.forClassWithGenerics(kindOf(elements), elementOf(elements));
        }
        return ResolvableType.forClass(
                value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass());
    }

    private static Class<?> kindOf(Collection<?> elements) {
        if (elements instanceof Set) {
            return elements instanceof SortedSet ? TreeSet.class : Set.class;
        }
        return elements instanceof Queue ? LinkedList.class : List.class;
    }

    private static ResolvableType elementOf(Collection<?> elements) {
        return elements.stream()
                .filter(Objects::nonNull)
                .findFirst()
                .map(KnownTypes::resolve)
                .orElse(ResolvableType.forClass(Object.class));
    }
}
