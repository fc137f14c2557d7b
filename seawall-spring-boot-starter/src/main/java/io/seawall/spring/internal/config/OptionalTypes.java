package io.seawall.spring.internal.config;

import java.util.List;
import java.util.Optional;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.util.ClassUtils;

/** Looks up types that the application may lack, or that differ between Spring Boot's lines. */
public final class OptionalTypes {

    private OptionalTypes() {}

    static Optional<Class<?>> named(String type) {
        return ClassUtils.isPresent(type, null)
                ? Optional.of(ClassUtils.resolveClassName(type, null))
                : Optional.empty();
    }

    /** Returns the names of the beans of a type, and makes none of them. */
    public static List<String> beanNames(ListableBeanFactory beans, String type) {
        return named(type)
                .map(found -> List.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, found, true, false)))
                .orElse(List.of());
    }
}
