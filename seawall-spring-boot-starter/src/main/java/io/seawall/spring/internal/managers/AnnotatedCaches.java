package io.seawall.spring.internal.managers;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Reads which manager the annotations ask for each cache. */
final class AnnotatedCaches {
    private AnnotatedCaches() {}

    /** Returns the managers' names for each cache: empty text for the default one. It leaves out named resolvers. */
    static Map<String, Set<String>> managersByCache(
            ConfigurableListableBeanFactory beans, CacheOperationSource source) {
        Map<String, Set<String>> managers = new LinkedHashMap<>();
        for (String bean : beans.getBeanDefinitionNames()) {
            Class<?> type = AutoProxyUtils.determineTargetClass(beans, bean);
            if (type != null && source.isCandidateClass(type)) {
                Class<?> target = ClassUtils.getUserClass(type);
                ReflectionUtils.doWithMethods(
                        target,
                        method -> note(
                                Objects.requireNonNullElse(source.getCacheOperations(method, target), List.of()),
                                managers),
                        ReflectionUtils.USER_DECLARED_METHODS);
            }
        }
        return managers;
    }

    private static void note(Collection<CacheOperation> operations, Map<String, Set<String>> managers) {
        for (CacheOperation operation : operations) {
            if (operation.getCacheResolver().isEmpty()) {
                operation
                        .getCacheNames()
                        .forEach(cache -> managers.computeIfAbsent(cache, absent -> new LinkedHashSet<>())
                                .add(operation.getCacheManager()));
            }
        }
    }
}
