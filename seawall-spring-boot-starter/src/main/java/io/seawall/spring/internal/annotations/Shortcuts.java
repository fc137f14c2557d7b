package io.seawall.spring.internal.annotations;

import io.seawall.spring.internal.config.Fields;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.cache.interceptor.SimpleCacheResolver;
import org.springframework.util.StringUtils;

/**
 * What one annotation of a method can answer without Spring's context, which is costly to build for each hit. Each
 * answer is the one that the context would give, or null to leave the question to it.
 */
final class Shortcuts {
    private final boolean conditional;
    private final String[] cacheNames;
    private final @Nullable SimpleCacheResolver resolver;
    private final @Nullable Key key;

    /** Racy on purpose: it is immutable, and any such list will do. */
    private List<Cache> lastCaches = List.of();

    interface Key {
        @Nullable
        Object of(Object target, Object[] arguments);
    }

    /** Takes Spring's metadata of the annotation, whose class and fields it does not publish. */
    Shortcuts(CacheOperation annotation, Method method, Object metadata) {
        this.conditional = StringUtils.hasText(annotation.getCondition());
        this.cacheNames = annotation.getCacheNames().toArray(String[]::new);
        // The context spreads variable arguments, and must do so before the method can change them.
        this.key = method.isVarArgs() ? null : keyOf(annotation, metadata);
        this.resolver = Fields.read(metadata, "cacheResolver", SimpleCacheResolver.class)
                .filter(own -> own.getClass() == SimpleCacheResolver.class && !method.isVarArgs())
                .orElse(null);
    }

    boolean isConditional() {
        return conditional;
    }

    @Nullable
    Key key() {
        return key;
    }

    /** Asks the manager on each call, since it may answer by tenant. Only the list is kept. */
    @Nullable
    @SuppressWarnings("ReferenceEquality")
    List<Cache> caches() {
        if (resolver == null || cacheNames.length != 1) {
            return null;
        }
        Cache cache = resolver.getCacheManager().getCache(cacheNames[0]);
        if (cache == null) {
            return null;
        }
        List<Cache> caches = lastCaches;
        if (caches.isEmpty() || caches.get(0) != cache) {
            caches = List.of(cache);
            lastCaches = caches;
        }
        return caches;
    }

    private static @Nullable Key keyOf(CacheOperation annotation, Object metadata) {
        if (StringUtils.hasText(annotation.getKey())) {
            int position = Fields.read(metadata, "targetMethod", Method.class)
                    .map(method -> Expressions.argumentNamedBy(annotation.getKey(), method))
                    .orElse(-1);
            return position < 0 ? null : (target, arguments) -> arguments[position];
        }
        KeyGenerator generator =
                Fields.read(metadata, "keyGenerator", KeyGenerator.class).orElse(null);
        Method method = Fields.read(metadata, "method", Method.class).orElse(null);
        return generator == null || method == null
                ? null
                : (target, arguments) -> generator.generate(target, method, arguments);
    }
}
