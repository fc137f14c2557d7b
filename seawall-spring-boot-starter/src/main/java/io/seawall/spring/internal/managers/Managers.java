package io.seawall.spring.internal.managers;

import io.seawall.Seawall;
import io.seawall.admin.SafeText;
import io.seawall.admin.SettingInForce;
import io.seawall.spring.internal.caching.SpringCaches;
import io.seawall.spring.internal.config.BootCaching;
import io.seawall.spring.internal.config.CacheTypeCondition;
import io.seawall.spring.internal.config.SpringCacheSettings;
import java.lang.System.Logger.Level;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.BeanCreationException;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.SimpleCacheResolver;
import org.springframework.cache.support.NoOpCache;
import org.springframework.core.Ordered;
import org.springframework.core.PriorityOrdered;
import org.springframework.core.env.ConfigurableEnvironment;

/** All of the application's cache managers. It runs first, as other post-processors may create them early. */
public final class Managers implements BeanPostProcessor, PriorityOrdered, AutoCloseable {
    private static final System.Logger LOG = System.getLogger("io.seawall");

    private final ConfigurableListableBeanFactory beans;
    private final ConfigurableEnvironment environment;
    private final List<String> exclusions;

    /** Null without Spring Data Redis. */
    private final @Nullable RedisManagers redis;

    private volatile @Nullable SpringCaches caches;
    private volatile Map<String, Set<String>> managersByCache = Map.of();

    public Managers(ConfigurableListableBeanFactory beans, ConfigurableEnvironment environment) {
        this.beans = beans;
        this.environment = environment;
        this.exclusions =
                Binder.get(environment)
                        .bind("seawall.exclude-caches", Bindable.listOf(String.class))
                        .orElse(List.of())
                        .stream()
                        .map(String::strip)
                        .filter(name -> !name.isEmpty())
                        .toList();
        this.redis = SpringCacheSettings.hasRedisCache()
                ? new RedisManagers(beans, environment, exclusions, this::caches)
                : null;
    }

    static String nodeSetting(Seawall node, String name) {
        return node.admin().settingsOf("any").stream()
                .filter(each -> each.name().equals(name))
                .map(SettingInForce::value)
                .findFirst()
                .orElseThrow();
    }

    @Override
    public int getOrder() {
        return Ordered.LOWEST_PRECEDENCE;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (redis != null) {
            redis.prepare(bean, name);
        }
        return bean;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        return redis == null ? bean : redis.finish(bean);
    }

    /** Finds the managers that are not beans, and which manager each annotation uses. Call it when all beans exist. */
    public void readAnnotations() {
        CacheAspectSupport aspect = aspect();
        CacheOperationSource source = aspect == null ? null : aspect.getCacheOperationSource();
        if (source != null) {
            managersByCache = AnnotatedCaches.managersByCache(beans, source);
        }
        holders().values().forEach(this::within);
    }

    /** Returns the protected cache that annotations with this name get now, if they get one. */
    public @Nullable Cache cacheFor(String name) {
        for (String manager : managersByCache.getOrDefault(name, Set.of(""))) {
            Cache cache = ask(managerNamed(manager), name, true);
            if (SpringCaches.behind(cache) != null) {
                return cache;
            }
        }
        return null;
    }

    /** Returns whether annotations with this name are known to get a cache that stores values and is not protected. */
    public boolean leavesUnprotected(String name) {
        return managersByCache.getOrDefault(name, Set.of()).stream()
                .map(this::managerNamed)
                .anyMatch(manager -> {
                    Cache cache = ask(manager, name, false);
                    return cache == null
                            ? manager instanceof ConcurrentMapCacheManager
                                    || (manager != null
                                            && manager.getClass()
                                                    .getName()
                                                    .matches("org\\.springframework\\.cache\\.(caffeine|jcache)\\..*"))
                            : SpringCaches.behind(cache) == null && !(cache instanceof NoOpCache);
                });
    }

    /** Makes the annotations' caches that do not depend on a caller, and says what is protected. */
    public void start() {
        managersByCache.forEach((name, managers) ->
                managers.forEach(manager -> SpringCaches.behind(ask(managerNamed(manager), name, false))));
        for (Object holder : holders().values()) {
            if (holder instanceof CacheManager manager && !within(holder).isEmpty()) {
                List.copyOf(manager.getCacheNames()).forEach(name -> SpringCaches.behind(ask(manager, name, false)));
            }
        }
        report();
    }

    @Override
    public void close() {
        if (redis != null) {
            redis.close();
        }
    }

    private void report() {
        StartupLine line = new StartupLine();
        Set<Manager> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Map<String, Object> holders = holders();
        holders.forEach((label, holder) -> {
            List<Manager> managers = within(holder);
            if (managers.isEmpty() && holder instanceof CacheManager) {
                line.addOther(label, AopUtils.getTargetClass(holder), whyNotRedis());
            } else if (managers.size() == 1 && managers.get(0).summary().type().isInstance(holder)) {
                managers.stream().filter(seen::add).forEach(manager -> line.add(label, manager.summary()));
            }
        });
        holders.forEach((label, holder) -> within(holder).stream()
                .filter(seen::add)
                .forEach(manager -> line.add("a manager inside " + label, manager.summary())));
        if (!exclusions.isEmpty() && seen.stream().anyMatch(SeawallCacheManager.class::isInstance)) {
            line.warn("seawall.exclude-caches has no effect, as there is no RedisCacheManager to leave them to");
        }
        if (BootCaching.mayHaveLeftJedis(beans, environment)) {
            line.warn("Spring Boot has chosen Lettuce, which Seawall brings, and ignores spring.data.redis.jedis. Set"
                    + " spring.data.redis.client-type to jedis, or to lettuce to keep that");
        }
        Seawall node = caches().node();
        line.log(node.admin().storeName(), nodeSetting(node, "namespace"), redis != null && redis.isMirroring());
    }

    private String whyNotRedis() {
        if (!CacheTypeCondition.holdsIn(environment)
                && BootCaching.choice(beans).isPresent()) {
            return "spring.cache.type is " + CacheTypeCondition.typeIn(environment);
        }
        return BootCaching.choice(beans).isPresent()
                ? "Spring Boot has chosen it; spring.cache.type=redis chooses Redis"
                : "the application has made its own CacheManager of another kind than RedisCacheManager";
    }

    /** Returns each manager and resolver, by the words that name it to a person. */
    private Map<String, Object> holders() {
        Map<String, Object> holders = new LinkedHashMap<>();
        for (Class<?> type : List.of(CacheManager.class, CacheResolver.class)) {
            beans.getBeansOfType(type, false, false).forEach((name, bean) -> holders.put(SafeText.quote(name), bean));
        }
        CacheAspectSupport aspect = aspect();
        CacheResolver resolver = aspect == null ? null : aspect.getCacheResolver();
        Object configured = resolver instanceof SimpleCacheResolver simple ? simple.getCacheManager() : resolver;
        if (configured != null && !holders.containsValue(configured)) {
            holders.put("the CachingConfigurer's choice", configured);
        }
        return holders;
    }

    private List<Manager> within(Object holder) {
        if (holder instanceof SeawallCacheManager own) {
            return List.of(own);
        }
        return redis == null ? List.of() : redis.within(outOfScope(holder));
    }

    /** Asks only a manager that may give a protected cache, since asking another would make a cache there. */
    private @Nullable Cache ask(@Nullable CacheManager manager, String name, boolean forCaller) {
        List<Manager> inside = manager == null ? List.of() : within(manager);
        if (manager == null
                || inside.isEmpty()
                || (!forCaller && inside.stream().anyMatch(Manager::dependsOnCaller))) {
            return null;
        }
        try {
            return manager.getCache(name);
        } catch (RuntimeException needsACaller) {
            LOG.log(Level.DEBUG, "Cache " + SafeText.quote(name) + " cannot be made without a caller", needsACaller);
            return null;
        }
    }

    /** Takes empty text for the default manager. */
    private @Nullable CacheManager managerNamed(String name) {
        if (!name.isEmpty()) {
            return beans.containsBean(name) && beans.getBean(name) instanceof CacheManager named ? named : null;
        }
        CacheAspectSupport aspect = aspect();
        CacheResolver resolver = aspect == null ? null : aspect.getCacheResolver();
        if (resolver == null) {
            return beans.getBeanProvider(CacheManager.class).getIfUnique();
        }
        return resolver.getClass() == SimpleCacheResolver.class
                ? ((SimpleCacheResolver) resolver).getCacheManager()
                : beans.getBeanProvider(CacheManager.class).getIfUnique();
    }

    private @Nullable CacheAspectSupport aspect() {
        return beans.getBeanProvider(CacheAspectSupport.class).getIfUnique();
    }

    /** Returns the bean that a scoped proxy stands for now, if it has one. */
    private static Object outOfScope(Object bean) {
        try {
            return bean instanceof ScopedObject scoped ? scoped.getTargetObject() : bean;
        } catch (BeanCreationException scopeNotActive) {
            return bean;
        }
    }

    /** Kept, because no bean can be asked for while the application stops. */
    private SpringCaches caches() {
        SpringCaches known = caches;
        if (known == null) {
            known = beans.getBean(SpringCaches.class);
            caches = known;
        }
        return known;
    }
}
