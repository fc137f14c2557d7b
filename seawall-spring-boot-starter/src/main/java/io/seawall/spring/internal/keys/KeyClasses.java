package io.seawall.spring.internal.keys;

import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The classes that have occurred in one application's keys. */
final class KeyClasses {
    private final Map<Class<?>, KeyClass> known = new ConcurrentHashMap<>();

    KeyClass of(Object value) {
        return get(value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass());
    }

    KeyClass get(Class<?> type) {
        KeyClass found = known.get(type);
        if (found == null) {
            // Not inside the map's lock, as it may run the class's initializer and an enum's toString.
            KeyClass inspected = new KeyClass(type);
            found = known.computeIfAbsent(type, same -> inspected);
        }
        return found;
    }

    Collection<KeyClass> all() {
        return known.values();
    }
}
