package io.seawall.spring.internal.annotations;

import io.seawall.spring.internal.caching.Customization;
import io.seawall.spring.internal.caching.SpringCache;
import io.seawall.spring.internal.caching.SpringCaches;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.cache.interceptor.SimpleKeyGenerator;
import org.springframework.core.MethodClassKey;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/** Decides which {@code @Cacheable} methods a customizer's filter of existing keys may answer for. In doubt it may not. */
public final class KeyFilters {
    private static final System.Logger LOG = System.getLogger("io.seawall");

    private final Map<String, Filter> byCache = new ConcurrentHashMap<>();
    private final Map<Place, Use> uses = new ConcurrentHashMap<>();
    private final List<Runnable> starts = new CopyOnWriteArrayList<>();

    private record Filter(Class<?> keyClass, Set<Signature> readers) {}

    /** Start-up finds a Spring Data repository's methods on another class than its calls do. */
    private record Signature(String method, int parameters, String key) {
        static Signature of(Method method, CacheOperation annotation) {
            return new Signature(method.getName(), method.getParameterCount(), annotation.getKey());
        }
    }

    private record Place(MethodClassKey method, String cache) {}

    /** A {@code @Cacheable} whose keys may be those of the filter. */
    private record Reader(CachedMethod cached, CacheOperation annotation, String cache, String key) {}

    /** One method's use of one filter. */
    static final class Use {
        private final Class<?> keyClass;
        private volatile boolean hasReturnedNull;

        private Use(Class<?> keyClass) {
            this.keyClass = keyClass;
        }

        /** Until it has returned null, it may be one that throws for a missing row, has a default or creates the row. */
        boolean mayDeny(Object key) {
            return hasReturnedNull && keyClass.isInstance(key);
        }

        void returned(Object key, @Nullable Object value) {
            if (value == null && keyClass.isInstance(key)) {
                hasReturnedNull = true;
            }
        }
    }

    /** Starts to build the filters. Call it when the application has inserted its first rows. */
    public void start() {
        starts.forEach(Runnable::run);
    }

    @Nullable
    Use useBy(Method method, Class<?> target, CacheOperation annotation, SpringCache cache) {
        Filter filter = byCache.get(cache.getName());
        return filter == null || !filter.readers.contains(Signature.of(method, annotation))
                ? null
                : uses.computeIfAbsent(
                        new Place(new MethodClassKey(method, target), cache.getName()),
                        absent -> new Use(filter.keyClass));
    }

    /** Throws if a filter could deny a row that exists. */
    void declare(
            Customization custom,
            List<CachedMethod> methods,
            CacheInterceptor interceptor,
            ConfigurableListableBeanFactory beans) {
        List<Reader> readers =
                readersOf(custom, methods, interceptor.getKeyGenerator().getClass() == SimpleKeyGenerator.class);
        if (readers.stream()
                .allMatch(reader -> reader.cached.method().getReturnType().isPrimitive())) {
            throw refusal(
                    custom,
                    "no @Cacheable method of that cache has a key of "
                            + custom.keyClass().getName()
                            + " and can return null. Give the customizer the type of the method's key");
        }
        if (readers.stream()
                        .map(reader -> List.of(reader.key, reader.annotation.getCacheManager()))
                        .distinct()
                        .count()
                > 1) {
            throw refusal(
                    custom,
                    "its methods may mean different things by such a key: "
                            + readers.stream()
                                    .map(reader -> reader.cached.method().getName() + " by " + reader.key)
                                    .collect(Collectors.joining(", "))
                            + ". Give them caches of their own, or name their keys alike if they are the same");
        }
        for (Reader reader : readers) {
            SpringCache cache = cacheOf(reader, custom, interceptor, beans);
            if (cache == null) {
                LOG.log(
                        System.Logger.Level.WARNING,
                        custom.description()
                                + " has existingKeys, which is not used, as Seawall does not protect that cache");
            } else {
                byCache.computeIfAbsent(
                                cache.getName(), absent -> new Filter(custom.keyClass(), ConcurrentHashMap.newKeySet()))
                        .readers
                        .add(Signature.of(reader.cached.method(), reader.annotation));
                starts.add(() -> cache.filterBy(Objects.requireNonNull(custom.allKeys())));
            }
        }
    }

    private static @Nullable SpringCache cacheOf(
            Reader reader, Customization custom, CacheInterceptor interceptor, ConfigurableListableBeanFactory beans) {
        try {
            return MethodLoader.cacheOf(reader.cache, reader.annotation, interceptor, beans);
        } catch (MethodLoader.Unsuitable byCaller) {
            throw refusal(
                    custom,
                    byCaller.getMessage() + ", and one list of keys may not fit every tenant. Remove existingKeys, or"
                            + " use a plain RedisCacheManager with a fixed prefix for that cache");
        }
    }

    private static List<Reader> readersOf(Customization custom, List<CachedMethod> methods, boolean springsGenerator) {
        List<Reader> readers = new ArrayList<>();
        for (CachedMethod cached : methods) {
            for (CacheOperation annotation : cached.annotations()) {
                String key = annotation instanceof CacheableOperation
                        ? keyOf(cached, annotation, custom.keyClass(), springsGenerator)
                        : null;
                for (String cache : annotation.getCacheNames()) {
                    if (key != null && SpringCaches.withoutTtl(cache).equals(SpringCaches.withoutTtl(custom.cache()))) {
                        readers.add(new Reader(cached, annotation, cache, key));
                    }
                }
            }
        }
        return readers;
    }

    /** Returns what a method calls its key, or null if that is surely not one of the filter's. */
    private static @Nullable String keyOf(
            CachedMethod cached, CacheOperation annotation, Class<?> keyClass, boolean springsGenerator) {
        Method method = cached.method();
        String expression = annotation.getKey().replaceAll("\\s", "");
        if (method.getParameterCount() == 0) {
            return null;
        }
        if (expression.isEmpty()
                && !(springsGenerator && annotation.getKeyGenerator().isEmpty())) {
            return "the generated key of " + method;
        }
        List<ResolvableType> parts = Expressions.keyTypes(annotation, method, cached.target());
        if (parts.isEmpty()) {
            boolean isText = expression.startsWith("'");
            return expression.isEmpty() || (isText && !keyClass.isAssignableFrom(String.class)) ? null : expression;
        }
        Class<?> type = parts.size() > 1
                ? SimpleKey.class
                : ClassUtils.resolvePrimitiveIfNecessary(parts.get(0).toClass());
        if (!keyClass.isAssignableFrom(type) && !type.isAssignableFrom(keyClass)) {
            return null;
        }
        int position = Expressions.keyParameter(annotation, method);
        if (position < 0 && !expression.isEmpty()) {
            return expression;
        }
        return Arrays.stream(method.getParameters())
                .skip(Math.max(0, position))
                .limit(parts.size())
                .map(KeyFilters::nameOf)
                .collect(Collectors.joining(" and "));
    }

    private static String nameOf(Parameter parameter) {
        return parameter.isNamePresent()
                ? "#" + parameter.getName()
                : "a parameter of " + parameter.getDeclaringExecutable();
    }

    private static IllegalStateException refusal(Customization custom, String reason) {
        return new IllegalStateException(custom.description() + " has existingKeys, but " + reason);
    }
}
