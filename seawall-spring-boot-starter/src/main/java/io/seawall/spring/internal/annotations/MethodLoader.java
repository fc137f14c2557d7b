package io.seawall.spring.internal.annotations;

import io.seawall.Loader;
import io.seawall.spring.internal.caching.SpringCache;
import io.seawall.spring.internal.caching.SpringCaches;
import io.seawall.spring.internal.caching.SpringKeys;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.cache.interceptor.SimpleCacheResolver;
import org.springframework.cache.interceptor.SimpleKeyGenerator;
import org.springframework.core.MethodParameter;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** A {@code @Cacheable} method that can be called with no caller, as the loader of its cache. */
record MethodLoader(ConfigurableListableBeanFactory beans, CachedMethod cached, SpringCache cache)
        implements Loader<Object, Object> {
    private static final Set<String> SHARED_SCOPES = Set.of("", "singleton", "prototype", "refresh");
    private static final Pattern NEEDS_A_CALLER =
            Pattern.compile("(org\\.springframework\\.security|org\\.apache\\.shiro"
                    + "|jakarta\\.annotation\\.security|cn\\.dev33\\.satoken)\\..*|org\\.springframework\\..*\\.Async");

    /** Says why a cache gets no loader. */
    static final class Unsuitable extends Exception {
        private static final long serialVersionUID = 1;

        Unsuitable(String reason) {
            super(reason, null, false, false);
        }
    }

    /** @param methods all that have a {@code @Cacheable} on the cache */
    static MethodLoader of(
            String name, List<CachedMethod> methods, SpringKeys keys, ConfigurableListableBeanFactory beans)
            throws Unsuitable {
        CachedMethod cached = methods.get(0);
        Method method = cached.method();
        require(methods.size() == 1, "several methods fill it, and a key does not say which one to call");
        MethodTags tags = MethodTags.of(method, cached.target(), beans);
        require(cached.annotations().size() == 1 && !tags.evicts(), "its method has other caching annotations too");
        CacheableOperation annotation =
                (CacheableOperation) cached.annotations().iterator().next();
        CacheInterceptor interceptor =
                beans.getBeanProvider(CacheInterceptor.class).getIfUnique();
        if (interceptor == null) {
            throw new Unsuitable("the application has several cache interceptors");
        }
        require(
                method.getParameterCount() == 1
                        && Expressions.keyParameter(annotation, method) == 0
                        && (!annotation.getKey().isBlank()
                                || interceptor.getKeyGenerator().getClass() == SimpleKeyGenerator.class),
                "its key is not just its method's one argument");
        require(
                keys.isWholeInItsText(parameterType(cached, 0)),
                "a " + parameterType(cached, 0).getSimpleName() + " cannot be made from a key's text");
        require(
                Expressions.readsOnlyTheCall(annotation.getCondition(), method)
                        && Expressions.readsOnlyTheCall(annotation.getUnless(), method),
                "its condition or unless reads more than the argument and the result");
        require(!tags.dependOnCaller(), "its tags call a bean or a class, and so may depend on its caller");
        requireNoCaller(cached, beans);
        SpringCache cache = cacheOf(name, annotation, interceptor, beans);
        if (cache == null) {
            throw new Unsuitable("Seawall does not protect it");
        }
        return new MethodLoader(beans, cached, cache);
    }

    static Class<?> parameterType(CachedMethod cached, int position) {
        return ClassUtils.resolvePrimitiveIfNecessary(new MethodParameter(cached.method(), position)
                .withContainingClass(cached.target())
                .getParameterType());
    }

    /** Calls through the bean's proxy, so that its transactions and aspects apply. */
    @Override
    public @Nullable Object load(Object argument) throws Exception {
        Object bean = beans.getBean(cached.bean());
        Method method = onProxy(bean, cached).orElse(cached.method());
        ReflectionUtils.makeAccessible(method);
        try {
            return method.invoke(bean, argument);
        } catch (InvocationTargetException failed) {
            ReflectionUtils.rethrowException(failed.getTargetException());
            throw failed;
        }
    }

    private static Optional<Method> onProxy(Object bean, CachedMethod cached) {
        return Arrays.stream(AopUtils.isJdkDynamicProxy(bean) ? bean.getClass().getInterfaces() : new Class<?>[0])
                .flatMap(type -> Arrays.stream(type.getMethods()))
                .filter(method ->
                        AopUtils.getMostSpecificMethod(method, cached.target()).equals(cached.method()))
                .findFirst();
    }

    private static void requireNoCaller(CachedMethod cached, ConfigurableListableBeanFactory beans) throws Unsuitable {
        Method method = cached.method();
        require(
                (method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC | Modifier.FINAL)) == 0,
                "no proxy can intercept its method");
        require(
                !cached.target().isInterface(),
                "its bean is only an interface, so what its method reads cannot be seen");
        String annotation = Stream.of(method, method.getDeclaringClass(), cached.target())
                .flatMap(element -> MergedAnnotations.from(element, SearchStrategy.TYPE_HIERARCHY).stream())
                .filter(found ->
                        NEEDS_A_CALLER.matcher(found.getType().getName()).matches())
                .map(found -> found.getType().getSimpleName())
                .findFirst()
                .orElse(null);
        require(annotation == null, "its method has @" + annotation);
        String scoped = Stream.concat(Stream.of(cached.bean()), Stream.of(beans.getDependenciesForBean(cached.bean())))
                .filter(bean -> hasCallersScope(bean, beans)
                        || hasCallersScope(ScopedProxyUtils.getTargetBeanName(bean), beans))
                .findFirst()
                .orElse(null);
        require(scoped == null, "it needs the bean " + scoped + ", which belongs to a request or a like scope");
        String context = ContextReads.in(method, cached.target());
        require(context == null, "its method uses " + context + ", and so may depend on its caller");
    }

    private static boolean hasCallersScope(String bean, ConfigurableListableBeanFactory beans) {
        return beans.containsBeanDefinition(bean)
                && !SHARED_SCOPES.contains(
                        Optional.ofNullable(beans.getBeanDefinition(bean).getScope())
                                .orElse(""));
    }

    /** Returns the one cache that all callers get, or null if that is not protected. */
    static @Nullable SpringCache cacheOf(
            String name, CacheOperation annotation, CacheInterceptor interceptor, ConfigurableListableBeanFactory beans)
            throws Unsuitable {
        CacheManager manager = null;
        if (!annotation.getCacheManager().isEmpty()) {
            manager = beans.getBean(annotation.getCacheManager(), CacheManager.class);
        } else if (interceptor.getCacheResolver() instanceof SimpleCacheResolver resolver
                && resolver.getClass() == SimpleCacheResolver.class) {
            manager = resolver.getCacheManager();
        }
        if (manager == null || !annotation.getCacheResolver().isEmpty()) {
            throw new Unsuitable("a cache resolver chooses its cache for each call");
        }
        // Checked before it is asked, or it would make a cache for a tenant that does not exist.
        String chooser = ClassUtils.getMethod(ClassUtils.getUserClass(manager), "getCache", String.class)
                .getDeclaringClass()
                .getName();
        require(
                chooser.startsWith("org.springframework.") || chooser.startsWith("io.seawall.spring.internal."),
                "its cache manager may choose another cache for each caller");
        SpringCache cache = SpringCaches.behind(manager.getCache(name));
        require(
                cache == null || !cache.setup().dependsOnCaller(),
                "its name or its key prefix may be another for each caller");
        return cache;
    }

    private static void require(boolean condition, String otherwise) throws Unsuitable {
        if (!condition) {
            throw new Unsuitable(otherwise);
        }
    }
}
