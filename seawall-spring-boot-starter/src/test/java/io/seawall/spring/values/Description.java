package io.seawall.spring.values;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Multimap;
import com.google.common.collect.Table;
import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.util.Calendar;
import java.util.Collection;
import java.util.Date;
import java.util.IdentityHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.function.Supplier;
import javax.xml.datatype.XMLGregorianCalendar;
import org.hibernate.Hibernate;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.proxy.HibernateProxy;
import org.springframework.http.ResponseEntity;
import org.springframework.util.ReflectionUtils;

/** Puts into words what a caller can notice in a value: classes, contents, order, identity, lookups and laziness. */
final class Description {
    private final IdentityHashMap<Object, Integer> ids = new IdentityHashMap<>();
    private final StringBuilder text = new StringBuilder();

    private Description() {}

    static String of(Object value) {
        Description description = new Description();
        description.add(value);
        return description.text.toString();
    }

    private void add(Object value) {
        if (value instanceof HibernateProxy proxy) {
            Object target = Hibernate.isInitialized(proxy) ? Hibernate.unproxy(proxy) : null;
            add(
                    target != null
                            ? target
                            : "lazy " + proxy.getHibernateLazyInitializer().getIdentifier() + " "
                                    + outcomeOf(proxy::toString));
        } else if (value instanceof PersistentCollection<?> && !Hibernate.isInitialized(value)) {
            add("lazy " + value.getClass().getName() + " " + outcomeOf(((Collection<?>) value)::size));
        } else if (value == null || value instanceof Model.Status) {
            text.append(value == null ? "null" : value == Model.Status.OPEN ? "the constant" : "another instance");
        } else {
            text.append(value.getClass().getName()).append('(');
            addState(value);
            text.append(')');
        }
    }

    @SuppressWarnings("JavaUtilDate")
    private void addState(Object value) {
        Class<?> type = value.getClass();
        boolean jdk = type.getName().startsWith("java.");
        if (value instanceof Date date) {
            text.append(date.getTime()).append(date);
        } else if (value instanceof Calendar calendar) {
            text.append(calendar.toInstant()).append(calendar.getTimeZone().getID());
        } else if (value instanceof Optional<?> optional) {
            add(optional.orElse(null));
        } else if (value instanceof ResponseEntity<?> response) {
            text.append(response.getStatusCode())
                    .append(response.getHeaders().get("x-shop"))
                    .append(response.getHeaders().getContentType());
            add(response.getBody());
        } else if (value instanceof Enum
                || value instanceof JsonNode
                || value instanceof XMLGregorianCalendar
                || value instanceof Multimap
                || value instanceof Table
                || value instanceof Model.Packed
                || (jdk && !(value instanceof Collection || value instanceof Map))) {
            text.append(value instanceof java.util.Comparator ? "" : value);
        } else if (isEmptyJdkCollection(value) || ids.putIfAbsent(value, ids.size()) == null) {
            addParts(value);
        } else {
            text.append('#').append(ids.get(value));
        }
    }

    private void addParts(Object value) {
        if (value instanceof SortedSet<?> sorted) {
            add(sorted.comparator());
        }
        if (value instanceof Collection<?> elements) {
            elements.forEach(this::add);
        } else if (value instanceof Map<?, ?> map) {
            map.forEach((key, held) -> {
                add(key);
                add(held);
            });
            map.keySet().stream()
                    .filter(String.class::isInstance)
                    .findFirst()
                    .ifPresent(key -> text.append(map.containsKey(((String) key).toLowerCase(Locale.ROOT))));
        } else if (value.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) {
                add(Array.get(value, i));
            }
        }
        ReflectionUtils.doWithFields(
                value.getClass(),
                field -> {
                    field.setAccessible(true);
                    text.append(' ').append(field.getName()).append('=');
                    add(field.get(value));
                },
                field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
                        && !field.getDeclaringClass()
                                .getName()
                                .matches("(java|org\\.hibernate|org\\.springframework\\.util|com\\.google)\\..*"));
    }

    private static boolean isEmptyJdkCollection(Object value) {
        return value.getClass().getName().startsWith("java.")
                && value instanceof Collection<?> elements
                && elements.isEmpty();
    }

    private static String outcomeOf(Supplier<?> use) {
        try {
            return "gives " + use.get();
        } catch (RuntimeException failure) {
            return "throws " + failure.getClass().getSimpleName();
        }
    }
}
