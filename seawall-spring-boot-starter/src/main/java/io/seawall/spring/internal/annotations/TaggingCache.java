package io.seawall.spring.internal.annotations;

import io.seawall.spring.internal.caching.SpringCache;
import io.seawall.spring.internal.caching.SpringCaches;
import java.util.List;
import java.util.function.Function;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.cache.Cache;
import org.springframework.cache.support.NoOpCache;

/** A protected cache as Spring's own interceptor gets it for one call, so that what that puts has the call's tags. */
final class TaggingCache {
    private TaggingCache() {}

    /** Throws for a cache that would keep the value without its tags. */
    static Cache of(Cache given, Function<@Nullable Object, List<String>> tags) {
        if (given instanceof NoOpCache) {
            return given;
        }
        SpringCache cache = SpringCaches.behind(given);
        if (cache == null) {
            throw TaggedMethods.unprotected(given.getName());
        }
        cache.declareTags();
        ProxyFactory proxy = new ProxyFactory(cache);
        proxy.addAdvice((MethodInterceptor) call -> {
            if (!call.getMethod().getName().equals("put")) {
                return call.proceed();
            }
            Object value = call.getArguments()[1];
            cache.put(call.getArguments()[0], value, tags.apply(value));
            return null;
        });
        return (Cache) proxy.getProxy(TaggingCache.class.getClassLoader());
    }
}
