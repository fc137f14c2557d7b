package io.seawall.spring.internal.managers;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.support.AbstractCacheManager;
import org.springframework.util.ReflectionUtils;

/**
 * Takes the place of the map in which a manager keeps its caches, and gives out protected ones. Unlike a proxy, it
 * leaves the manager the same object: its class may be final, it need not be a bean, and its own methods and every
 * reference to it get the same caches as the annotations do.
 */
final class CacheMap extends ConcurrentHashMap<String, Cache> {
    private final transient MethodHandle getCache;
    private final transient BiFunction<String, Cache, Cache> protection;
    private final transient Map<String, Front> fronts = new ConcurrentHashMap<>();

    @SuppressWarnings("ThreadLocalUsage") // One for each manager.
    private final transient ThreadLocal<@Nullable String> creating = new ThreadLocal<>();

    private record Front(Cache original, Cache given) {}

    private CacheMap(MethodHandle getCache, BiFunction<String, Cache, Cache> protection) {
        this.getCache = getCache;
        this.protection = protection;
    }

    /** Returns false if this version of Spring keeps its caches in another way. */
    static boolean install(AbstractCacheManager manager, BiFunction<String, Cache, Cache> protection) {
        try {
            MethodHandle getCache = MethodHandles.privateLookupIn(AbstractCacheManager.class, MethodHandles.lookup())
                    .findSpecial(
                            AbstractCacheManager.class,
                            "getCache",
                            MethodType.methodType(Cache.class, String.class),
                            AbstractCacheManager.class);
            Field field = AbstractCacheManager.class.getDeclaredField("cacheMap");
            field.setAccessible(true);
            Map<?, ?> present = (Map<?, ?>) field.get(manager);
            if (!(present instanceof CacheMap)) {
                CacheMap map = new CacheMap(getCache.bindTo(manager), protection);
                present.forEach((name, cache) -> map.put((String) name, (Cache) cache));
                field.set(manager, map);
            }
            return true;
        } catch (ReflectiveOperationException | RuntimeException otherSpring) {
            return false;
        }
    }

    @Override
    public @Nullable Cache get(Object key) {
        Cache original = super.get(key);
        if (key.equals(creating.get())) {
            return original;
        }
        if (original == null && !isLookUp()) {
            // The manager would return the cache that it makes without looking here again.
            create((String) key);
            original = super.get(key);
        }
        return original == null ? null : frontOf((String) key, original);
    }

    @Override
    public Collection<Cache> values() {
        return List.copyOf(keySet()).stream()
                .map(this::get)
                .filter(Objects::nonNull)
                .toList();
    }

    @SuppressWarnings("ReferenceEquality") // A manager that is initialised again makes new caches.
    private Cache frontOf(String name, Cache original) {
        Front front = fronts.get(name);
        if (front == null || front.original != original) {
            // Outside the map's lock, since it may create beans.
            Front made = new Front(original, protection.apply(name, original));
            front = fronts.merge(name, made, (known, same) -> known.original == original ? known : made);
        }
        return front.given;
    }

    /** Runs Spring's own {@code getCache}, and not that of a subclass, which has added its tenant already. */
    private void create(String name) {
        String outer = creating.get();
        creating.set(name);
        try {
            getCache.invoke(name);
        } catch (Throwable failure) {
            ReflectionUtils.rethrowRuntimeException(failure);
        } finally {
            creating.set(outer);
        }
    }

    private static boolean isLookUp() {
        return StackWalker.getInstance()
                .walk(frames ->
                        frames.limit(5).anyMatch(frame -> frame.getMethodName().equals("lookupCache")));
    }
}
