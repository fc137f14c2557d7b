package io.seawall.internal.value;

import io.seawall.CodecException;
import io.seawall.internal.reflect.Classes;
import io.seawall.internal.reflect.Scalar;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.net.URL;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * Compares a value with what its stored form gives back, field by field, and names the place where they differ. It does
 * not ask a user's {@code equals}, which often looks at an id alone. A collection may come back as another class, with
 * the same elements in the same order.
 */
final class ValueCheck {

    /** Far above real values, and low enough for any reader's stack. */
    static final int MAX_DEPTH = 500;

    private static final String DECLARE =
            "Declare the exact class there, make the declared type sealed, or list its subtypes in @JsonSubTypes";
    private static final String REPLACE = "Copy the data into a record or a plain class, or make the field transient";
    private static final int SHOWN_STEPS = 12;

    private final Type declared;
    private final Map<Class<?>, List<Field>> fields = new ConcurrentHashMap<>();

    ValueCheck(Type declared) {
        this.declared = declared;
    }

    /** Refuses, before anything is written, a value with a cycle or with state that no field shows. */
    void requireTree(Object value) {
        new Walk().compare(value, value);
    }

    void requireSame(Object value, @Nullable Object copy) {
        new Walk().compare(value, copy);
    }

    /** Turns Jackson's failure into a message like this class's own. */
    CodecException refusal(JacksonException failure) {
        List<Object> path = failure.getPath().stream()
                .<Object>map(step -> step.getPropertyName() == null ? step.getIndex() : step.getPropertyName())
                .toList();
        return new CodecException(message(path, failure.getOriginalMessage(), DECLARE), failure);
    }

    private String message(Collection<Object> path, String fault, String fix) {
        StringBuilder place = new StringBuilder("value");
        path.stream()
                .limit(SHOWN_STEPS)
                .forEach(step -> place.append(step instanceof Integer ? "[" + step + "]" : "." + step));
        return "A " + declared.getTypeName() + " would not come back whole from the cache. At " + place
                + (path.size() > SHOWN_STEPS ? "..." : "") + ": " + fault + ". " + fix
                + "; or give the cache its own codec.";
    }

    private final class Walk {
        private final Deque<Object> path = new ArrayDeque<>();
        private final Set<Object> ancestors = Collections.newSetFromMap(new IdentityHashMap<>());

        void compare(@Nullable Object value, @Nullable Object copy) {
            if (value == null || copy == null) {
                if (value != null || copy != null) {
                    throw changed(value, copy, copy instanceof Optional ? "Use Optional.empty() for null" : REPLACE);
                }
            } else if (value instanceof Enum || value instanceof JsonNode || Scalar.of(value.getClass()) != null) {
                compareLeaves(value, copy);
            } else {
                if (!ancestors.add(value)) {
                    throw refuse("it refers back to an object that contains it", "Make the back reference transient");
                }
                if (ancestors.size() > MAX_DEPTH) {
                    throw refuse("it is nested over " + MAX_DEPTH + " levels deep", "Hold a long chain in a list");
                }
                compareParts(value, copy);
                ancestors.remove(value);
            }
        }

        private void compareAt(Object step, @Nullable Object value, @Nullable Object copy) {
            path.addLast(step);
            compare(value, copy);
            path.removeLast();
        }

        private void compareParts(Object value, Object copy) {
            if (value instanceof Collection<?> elements && copy instanceof Collection<?> copies) {
                requireOnlyElements(value, copy);
                compareElements(elements, copies);
            } else if (value instanceof Map<?, ?> entries && copy instanceof Map<?, ?> copies) {
                requireOnlyElements(value, copy);
                compareEntries(entries, copies);
            } else if (value.getClass() != copy.getClass()) {
                throw changed(value, copy, DECLARE);
            } else if (value instanceof Object[] elements) {
                compareElements(Arrays.asList(elements), Arrays.asList((Object[]) copy));
            } else if (value instanceof Optional<?> optional) {
                compare(optional.orElse(null), ((Optional<?>) copy).orElse(null));
            } else if (value instanceof AtomicReference<?> reference) {
                compare(reference.get(), ((AtomicReference<?>) copy).get());
            } else if (Classes.isJdk(value.getClass())) {
                compareLeaves(value, copy);
            } else {
                compareFields(value, copy);
            }
        }

        private void compareLeaves(Object value, Object copy) {
            if (value.getClass() != copy.getClass()) {
                throw changed(value, copy, DECLARE);
            }
            // A URL's equals asks DNS, and an AtomicLong or a StringBuilder has none.
            boolean byText = value instanceof URL
                    || value instanceof StringBuilder
                    || value instanceof StringBuffer
                    || (value instanceof Number && Scalar.of(value.getClass()) == null);
            if (!(byText ? value.toString().equals(copy.toString()) : Objects.deepEquals(value, copy))) {
                throw refuse("a " + value.getClass().getName() + " would come back changed", REPLACE);
            }
        }

        private void compareFields(Object value, Object copy) {
            Class<?> type = value.getClass();
            if (Classes.capturesScope(type)) {
                throw refuse(
                        type.getName() + " is an inner class or a lambda, and holds on to its surroundings",
                        "Make it a static class or a record");
            }
            Class<?> base = Classes.jdkBase(type);
            if (base != Object.class && base != Record.class) {
                throw refuse(type.getName() + " keeps state in " + base.getName() + ", which cannot be read", REPLACE);
            }
            for (Field field : fields.computeIfAbsent(type, Classes::state)) {
                compareAt(field.getName(), Classes.read(field, value), Classes.read(field, copy));
            }
        }

        /** Refuses a class such as a list of results that extends {@code ArrayList} and adds a total. */
        private void requireOnlyElements(Object value, Object copy) {
            Class<?> type = value.getClass();
            Class<?> base = Classes.jdkBase(type);
            boolean extendsOne = base != Object.class && !Modifier.isAbstract(base.getModifiers());
            if (extendsOne && !fields.computeIfAbsent(type, Classes::state).isEmpty()) {
                throw refuse(type.getName() + " has fields beside its elements, and they would be lost", REPLACE);
            }
            boolean sorted = copy instanceof SortedSet || copy instanceof SortedMap;
            if (sorted && hasComparator(value) != hasComparator(copy)) {
                throw refuse("its comparator would be lost", "Declare it as a plain Set or Map, which keeps the order");
            }
        }

        private void compareElements(Collection<?> elements, Collection<?> copies) {
            requireSize(elements.size(), copies.size());
            Iterator<?> copy = copies.iterator();
            int index = 0;
            for (Object element : elements) {
                compareAt(index++, element, copy.next());
            }
        }

        private void compareEntries(Map<?, ?> entries, Map<?, ?> copies) {
            requireSize(entries.size(), copies.size());
            // Over a snapshot, as a lookup reorders a map that is kept in access order.
            for (Map.Entry<?, ?> entry : entries.entrySet().toArray(new Map.Entry<?, ?>[0])) {
                Object key = entry.getKey();
                if (key == null
                        || !(key instanceof Enum || Classes.isJdk(key.getClass()))
                        || !copies.containsKey(key)) {
                    throw refuse(
                            "a key that is " + describe(key) + " would not come back as it is",
                            "Declare the map's keys as strings, numbers, enums, UUIDs or dates, and none as null");
                }
                compareAt(key.toString(), entry.getValue(), copies.get(key));
            }
        }

        private void requireSize(int size, int copied) {
            if (size != copied) {
                throw refuse("its " + size + " elements would come back as " + copied, "Use a list");
            }
        }

        private CodecException changed(@Nullable Object value, @Nullable Object copy, String fix) {
            return refuse(describe(value) + " would come back as " + describe(copy), fix);
        }

        private CodecException refuse(String fault, String fix) {
            return new CodecException(message(path, fault, fix));
        }
    }

    private static boolean hasComparator(Object container) {
        return (container instanceof SortedSet<?> set && set.comparator() != null)
                || (container instanceof SortedMap<?, ?> map && map.comparator() != null);
    }

    private static String describe(@Nullable Object value) {
        return value == null ? "null" : "a " + value.getClass().getTypeName();
    }
}
