package io.seawall.spring.internal.annotations;

import io.seawall.admin.SafeText;
import io.seawall.spring.internal.caching.SpringCaches;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.util.ClassUtils;

/** Finds the methods that have tag annotations. Spring's pointcut asks it too, so that they are intercepted. */
final class TaggedMethods implements CacheOperationSource {
    /** It only makes the pointcut match, and no interceptor sees it. */
    private final List<CacheOperation> marker = List.of(new CacheEvictOperation.Builder().build());

    @Override
    public boolean isCandidateClass(Class<?> type) {
        return !type.getName().startsWith("java.");
    }

    @Override
    public @Nullable Collection<CacheOperation> getCacheOperations(Method method, @Nullable Class<?> targetClass) {
        return MethodTags.areOn(method, targetClass) ? marker : null;
    }

    /**
     * Checks each one at start-up, and tells the caches which of them have tags.
     *
     * @param springs the source of Spring's annotations, or null if Seawall's interceptor is not in use
     */
    void declare(
            ConfigurableListableBeanFactory beans,
            @Nullable CacheOperationSource springs,
            SpringCaches caches,
            Predicate<String> staysSprings) {
        for (CachedMethod found : CachedMethods.of(beans, this)) {
            String name = ClassUtils.getQualifiedMethodName(found.method(), found.target());
            MethodTags tags = MethodTags.of(found.method(), found.target(), beans);
            if (springs == null) {
                refuseOtherInterceptors(name, beans);
            } else if (tags.gives()) {
                List<CacheOperation> storing = Objects.requireNonNullElse(
                                springs.getCacheOperations(found.method(), found.target()), List.<CacheOperation>of())
                        .stream()
                        .filter(each -> !(each instanceof CacheEvictOperation))
                        .toList();
                if (storing.isEmpty()) {
                    throw new IllegalStateException(name
                            + " has @CacheTags but stores nothing. Add @Cacheable or @CachePut, or use @EvictTags");
                }
                for (CacheOperation operation : storing) {
                    for (String cache : operation.getCacheNames()) {
                        if (operation.getCacheResolver().isEmpty() && staysSprings.test(cache)) {
                            throw unprotected(cache);
                        }
                        if (caches.customizations().cachesWithTags().contains(SpringCaches.withoutTtl(cache))) {
                            // A value that had only one kind would pass for fully tagged.
                            throw new IllegalStateException("Cache " + SafeText.quote(cache)
                                    + " gets tags from its CacheCustomizer and from @CacheTags on " + name
                                    + ". Use only one of them");
                        }
                        caches.declareTags(cache);
                    }
                }
            }
        }
    }

    static IllegalStateException unprotected(String cache) {
        return new IllegalStateException(
                "Cache " + SafeText.quote(cache) + " is given tags, but Seawall does not protect it, so"
                        + " their eviction would leave its old values. Remove the cause that the start-up line \"Seawall protects\" names, or use @CacheEvict in place of tags");
    }

    /** With no interceptor at all, caching is off. */
    private static void refuseOtherInterceptors(String method, ConfigurableListableBeanFactory beans) {
        if (beans.getBeanNamesForType(CacheAspectSupport.class, false, false).length > 0) {
            throw new IllegalStateException(
                    method + " has a tag annotation, which neither AspectJ mode nor a CacheInterceptor of"
                            + " the application's own would apply. Use a plain @EnableCaching");
        }
    }
}
