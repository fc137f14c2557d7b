package io.seawall.spring.internal.annotations;

import java.lang.reflect.Method;
import java.util.Collection;
import org.springframework.cache.interceptor.CacheOperation;

/**
 * A bean's method that has caching annotations.
 *
 * @param target the bean's class, without any proxy
 */
record CachedMethod(String bean, Class<?> target, Method method, Collection<CacheOperation> annotations) {}
