package io.seawall.spring.internal.annotations;

import io.seawall.spring.internal.caching.SpringCaches;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.core.Ordered;
import org.springframework.core.PriorityOrdered;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Replaces Spring's cache interceptor. It runs first, as other post-processors may create that bean early. */
public final class InterceptorInstaller implements BeanPostProcessor, PriorityOrdered {
    private final BeanFactory beans;
    private final Preheating preheating = new Preheating();
    private volatile @Nullable CacheOperationSource annotations;

    public InterceptorInstaller(BeanFactory beans) {
        this.beans = beans;
    }

    public Preheating preheating() {
        return preheating;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean.getClass() != CacheInterceptor.class) {
            return bean;
        }
        CacheInterceptor original = (CacheInterceptor) bean;
        annotations = original.getCacheOperationSource();
        CacheInterceptor replacement = new SeawallCacheInterceptor(preheating);
        replacement.configure(original::getErrorHandler, original::getKeyGenerator, original::getCacheResolver, null);
        replacement.setCacheOperationSource(annotations);
        replacement.setBeanFactory(beans);
        return replacement;
    }

    @Override
    public int getOrder() {
        return Ordered.LOWEST_PRECEDENCE;
    }

    /** Makes the caches that {@code @Cacheable} methods name, and tells each the types that those return. */
    public void declareCaches(ConfigurableListableBeanFactory factory, SpringCaches caches) {
        CacheOperationSource source = annotations;
        if (source == null) {
            return;
        }
        for (String name : factory.getBeanDefinitionNames()) {
            Class<?> type = AutoProxyUtils.determineTargetClass(factory, name);
            if (type == null || !source.isCandidateClass(type)) {
                continue;
            }
            Class<?> target = ClassUtils.getUserClass(type);
            ReflectionUtils.doWithMethods(
                    target,
                    method -> {
                        Collection<CacheOperation> found = source.getCacheOperations(method, target);
                        for (CacheOperation operation : Objects.requireNonNullElse(found, List.<CacheOperation>of())) {
                            if (operation instanceof CacheableOperation
                                    && operation.getCacheManager().isEmpty()
                                    && operation.getCacheResolver().isEmpty()) {
                                operation
                                        .getCacheNames()
                                        .forEach(cache -> caches.getCache(cache)
                                                .declare(ResultShape.of(method, target)
                                                        .valueType()));
                            }
                        }
                    },
                    ReflectionUtils.USER_DECLARED_METHODS);
        }
    }
}
