package io.seawall.spring.internal.annotations;

import io.seawall.spring.internal.caching.SpringCaches;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.annotation.AnnotationCacheOperationSource;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.core.BridgeMethodResolver;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Finds the methods of the application's beans that have caching annotations. */
final class CachedMethods {
    private CachedMethods() {}

    /** Returns them all, once the beans exist. */
    static List<CachedMethod> of(ConfigurableListableBeanFactory factory, CacheOperationSource source) {
        return find(factory, source, bean -> AutoProxyUtils.determineTargetClass(factory, bean));
    }

    /** Returns each cache's value type, as far as the beans' definitions tell. It creates no bean. */
    static Map<String, Type> expectedTypes(ConfigurableListableBeanFactory factory) {
        Map<String, Type> types = new HashMap<>();
        for (CachedMethod method :
                find(factory, new AnnotationCacheOperationSource(false), bean -> factory.getType(bean, false))) {
            Type type = ResultShape.of(method.method(), method.target()).valueType();
            method.annotations().stream()
                    .filter(CacheableOperation.class::isInstance)
                    .flatMap(operation -> operation.getCacheNames().stream())
                    .forEach(cache -> types.merge(
                            SpringCaches.withoutTtl(cache),
                            type,
                            (one, other) -> one.equals(other) ? one : Object.class));
        }
        return types;
    }

    private static List<CachedMethod> find(
            ConfigurableListableBeanFactory factory,
            CacheOperationSource source,
            Function<String, @Nullable Class<?>> typeOf) {
        List<CachedMethod> methods = new ArrayList<>();
        for (String bean : factory.getBeanDefinitionNames()) {
            Class<?> type = typeOf.apply(bean);
            if (type == null || !source.isCandidateClass(type)) {
                continue;
            }
            Class<?> target = ClassUtils.getUserClass(type);
            ReflectionUtils.doWithMethods(
                    target,
                    method -> {
                        Collection<CacheOperation> found = source.getCacheOperations(method, target);
                        if (found != null && !found.isEmpty()) {
                            methods.add(asDeclared(new CachedMethod(bean, target, method, found)));
                        }
                    },
                    ReflectionUtils.USER_DECLARED_METHODS);
        }
        return methods;
    }

    /** The methods of a JDK proxy, such as a Spring Data repository, have neither type arguments nor parameter names. */
    private static CachedMethod asDeclared(CachedMethod found) {
        Method method = found.method();
        for (Class<?> type : Proxy.isProxyClass(found.target()) ? found.target().getInterfaces() : new Class<?>[0]) {
            Method declared = ClassUtils.getMethodIfAvailable(type, method.getName(), method.getParameterTypes());
            if (declared != null) {
                return new CachedMethod(
                        found.bean(), type, BridgeMethodResolver.findBridgedMethod(declared), found.annotations());
            }
        }
        return found;
    }
}
