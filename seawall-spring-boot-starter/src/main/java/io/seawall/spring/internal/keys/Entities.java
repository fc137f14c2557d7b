package io.seawall.spring.internal.keys;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.hibernate.proxy.HibernateProxy;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** Recognizes JPA entities and Hibernate's proxies by name, as the application may have neither. */
final class Entities {
    private static final Set<String> ENTITY = Set.of("jakarta.persistence.Entity");
    private static final Set<String> ID = Set.of("jakarta.persistence.Id", "jakarta.persistence.EmbeddedId");

    /** The positions of an entity's id fields, and of those that may load lazily. */
    record Mapping(List<Integer> ids, List<Integer> associations) {}

    private Entities() {}

    /** Returns null unless this is an entity with an id and associations. */
    static @Nullable Mapping mappingOf(Class<?> type, List<Field> fields) {
        if (!has(type, ENTITY)) {
            return null;
        }
        Set<String> idProperties = new HashSet<>();
        ReflectionUtils.doWithMethods(
                type,
                getter -> idProperties.add(
                        StringUtils.uncapitalize(getter.getName().substring(3))),
                method -> method.getName().startsWith("get") && has(method, ID));
        List<Integer> ids = positions(fields, field -> has(field, ID) || idProperties.contains(field.getName()));
        List<Integer> associations = positions(
                fields,
                field -> Collection.class.isAssignableFrom(field.getType())
                        || Map.class.isAssignableFrom(field.getType())
                        || has(field.getType(), ENTITY));
        return ids.isEmpty() || associations.isEmpty() ? null : new Mapping(ids, associations);
    }

    static boolean isProxy(Class<?> type) {
        return ClassUtils.getAllInterfacesForClassAsSet(type).stream()
                .anyMatch(each -> each.getName().equals("org.hibernate.proxy.HibernateProxy"));
    }

    /** Loads the entity if need be, as the proxy's {@code toString} does for Spring's cache. */
    static Object behind(Object proxy) {
        return ((HibernateProxy) proxy).getHibernateLazyInitializer().getImplementation();
    }

    private static List<Integer> positions(List<Field> fields, Predicate<Field> wanted) {
        return IntStream.range(0, fields.size())
                .filter(i -> wanted.test(fields.get(i)))
                .boxed()
                .toList();
    }

    private static boolean has(AnnotatedElement element, Set<String> annotations) {
        return Arrays.stream(element.getAnnotations())
                .anyMatch(each -> annotations.contains(each.annotationType().getName()));
    }
}
