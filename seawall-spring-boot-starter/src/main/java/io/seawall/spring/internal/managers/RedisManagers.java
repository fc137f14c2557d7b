package io.seawall.spring.internal.managers;

import io.seawall.spring.internal.caching.SpringCaches;
import io.seawall.spring.internal.config.BootCaching;
import java.lang.ref.WeakReference;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Finds the application's Redis cache managers, also those that other managers and resolvers hold. */
final class RedisManagers implements AutoCloseable {
    private static final int MAX_DEPTH = 6;
    private static final int MAX_ELEMENTS = 100;

    private final ConfigurableListableBeanFactory beans;
    private final ConfigurableEnvironment environment;
    private final List<String> exclusions;
    private final RedisDatabases databases;
    private final boolean mirroring;

    /** The manager's own map keeps its entry alive. A refreshed scope makes new managers, and drops the old. */
    private final Map<RedisCacheManager, WeakReference<RedisManager>> known = new WeakHashMap<>();

    RedisManagers(
            ConfigurableListableBeanFactory beans,
            ConfigurableEnvironment environment,
            List<String> exclusions,
            Supplier<SpringCaches> caches) {
        this.beans = beans;
        this.environment = environment;
        this.exclusions = exclusions;
        this.mirroring = Binder.get(environment)
                .bind("seawall.mirror-deletes", Boolean.class)
                .orElse(true);
        this.databases = new RedisDatabases(beans, environment, caches, mirroring);
    }

    boolean isMirroring() {
        return mirroring;
    }

    /** Protects a manager before its own initialisation can use a cache. */
    void prepare(Object bean, String name) {
        if (bean instanceof RedisCacheManager manager && !(bean instanceof Advised)) {
            adopt(manager, name.equals(BootCaching.MANAGER) && BootCaching.choseRedis(beans));
        }
    }

    /** Returns what takes the bean's place. */
    Object finish(Object bean) {
        if (mirroring) {
            databases.watcher().watch(bean);
        }
        if (bean instanceof RedisCacheManager manager && !(bean instanceof Advised)) {
            return adopt(manager, false).asBean();
        }
        if (bean instanceof CacheManager || bean instanceof CacheResolver) {
            within(bean);
        }
        return bean;
    }

    /** Protects and returns the Redis managers that an object is, or holds. */
    List<Manager> within(Object holder) {
        List<Manager> found = new ArrayList<>();
        search(holder, 0, false, Collections.newSetFromMap(new IdentityHashMap<>()), found);
        return found;
    }

    @Override
    public void close() {
        databases.close();
    }

    private RedisManager adopt(RedisCacheManager manager, boolean boots) {
        synchronized (known) {
            WeakReference<RedisManager> noted = known.get(manager);
            RedisManager adopted = noted == null ? null : noted.get();
            if (adopted == null) {
                adopted = new RedisManager(manager, boots, databases, exclusions, environment);
                known.put(manager, new WeakReference<>(adopted));
            }
            return adopted;
        }
    }

    private void search(@Nullable Object at, int depth, boolean viaOwnCode, Set<Object> seen, List<Manager> found) {
        if (at == null || depth > MAX_DEPTH || !seen.add(at)) {
            return;
        }
        if (at instanceof Advised) {
            search(AopProxyUtils.getSingletonTarget(at), depth + 1, viaOwnCode, seen, found);
            return;
        }
        if (at instanceof RedisCacheManager redis) {
            RedisManager manager = adopt(redis, false);
            if (viaOwnCode) {
                manager.mayBeGivenOtherNames();
            }
            found.add(manager);
            return;
        }
        boolean holder = at instanceof CacheManager || at instanceof CacheResolver;
        boolean ownCode =
                viaOwnCode || (holder && !ClassUtils.getUserClass(at).getName().startsWith("org.springframework."));
        for (Object part : holder ? fieldsOf(at) : elementsOf(at)) {
            search(part, depth + 1, ownCode, seen, found);
        }
    }

    private static List<@Nullable Object> fieldsOf(Object holder) {
        List<@Nullable Object> values = new ArrayList<>();
        ReflectionUtils.doWithFields(
                holder.getClass(),
                field -> values.add(field.get(holder)),
                field -> !Modifier.isStatic(field.getModifiers()) && field.trySetAccessible());
        return values;
    }

    /** Only the JDK's own collections, since reading another may be a call to a server. */
    private static List<?> elementsOf(Object container) {
        Collection<?> elements = List.of();
        if (container instanceof Object[] array) {
            elements = Arrays.asList(array);
        } else if (container.getClass().getName().startsWith("java.util.")) {
            elements = container instanceof Map<?, ?> map
                    ? map.values()
                    : container instanceof Collection<?> collection ? collection : elements;
        }
        return elements.stream().limit(MAX_ELEMENTS).toList();
    }
}
