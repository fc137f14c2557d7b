package io.seawall.spring.internal.managers;

import io.seawall.admin.SafeText;
import io.seawall.spring.internal.caching.ProtectedCache;
import io.seawall.spring.internal.caching.SpringCaches;
import io.seawall.spring.internal.config.ConnectionFactories;
import io.seawall.spring.internal.config.Fields;
import io.seawall.spring.internal.managers.RedisSetups.Naming;
import io.seawall.spring.internal.redisnames.Prefix;
import io.seawall.spring.internal.redisnames.RedisNames;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.cache.Cache;
import org.springframework.cache.transaction.TransactionAwareCacheDecorator;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.util.ClassUtils;

/** One {@link RedisCacheManager}. It protects each cache that the manager makes, unless that would change its meaning. */
final class RedisManager implements Manager {
    private static final System.Logger LOG = System.getLogger("io.seawall");
    private static final int MAX_NAMES_NOTED = 1_000;

    private final RedisCacheManager manager;
    private final ManagerClass type;
    private final boolean boots;
    private final RedisDatabases databases;
    private final List<String> exclusions;
    private final RedisSetups setups;
    private final Set<String> protectedNames = new ConcurrentSkipListSet<>();
    private final Map<String, String> refusals = new ConcurrentSkipListMap<>();
    private volatile @Nullable String obstacle;
    private volatile boolean renames;
    private volatile boolean reported;

    RedisManager(
            RedisCacheManager manager,
            boolean boots,
            RedisDatabases databases,
            List<String> exclusions,
            ConfigurableEnvironment environment) {
        this.manager = manager;
        this.type = new ManagerClass(ClassUtils.getUserClass(manager));
        this.boots = boots;
        this.databases = databases;
        this.exclusions = exclusions;
        this.renames = type.overridesGetCache();
        this.setups = new RedisSetups(
                Fields.read(
                                manager,
                                RedisCacheManager.class,
                                "defaultCacheConfiguration",
                                RedisCacheConfiguration.class)
                        .orElseGet(RedisCacheConfiguration::defaultCacheConfig),
                boots,
                environment);
        if (type.keepsItsOwnCaches()) {
            obstacle =
                    "its getCache makes caches without that of RedisCacheManager, and its class is final or has other methods that may use them";
        } else if (!CacheMap.install(manager, this::protect)) {
            obstacle = "this version of Spring keeps its caches in a way that Seawall does not know";
        }
    }

    /** Returns what to put in the place of the manager's bean: a proxy, if only that can protect its caches. */
    Object asBean() {
        if (!type.keepsItsOwnCaches() || !type.canBeProxied()) {
            return manager;
        }
        obstacle = null;
        Map<List<String>, Cache> fronts = new ConcurrentHashMap<>();
        ProxyFactory proxy = new ProxyFactory(manager);
        proxy.setProxyTargetClass(true);
        proxy.addAdvice((MethodInterceptor) call -> {
            Object result = call.proceed();
            if (!(result instanceof Cache cache) || !call.getMethod().getName().equals("getCache")) {
                return result;
            }
            String requested = String.valueOf(call.getArguments()[0]);
            // It may make a new cache for each call, with the caller's tenant in the name or in a fixed prefix.
            List<String> identity = List.of(requested, cache.getName(), prefixOf(cache));
            Cache front = fronts.get(identity);
            if (front == null) {
                front = protect(requested, cache);
                if (front instanceof ProtectedCache) {
                    fronts.put(identity, front);
                }
            }
            return front;
        });
        return proxy.getProxy(manager.getClass().getClassLoader());
    }

    /** Notes that the application's code stands between the annotations and this manager. */
    void mayBeGivenOtherNames() {
        renames = true;
    }

    @Override
    public boolean dependsOnCaller() {
        return renames;
    }

    @Override
    public Summary summary() {
        reported = true;
        String whole = obstacle != null
                ? obstacle
                : Fields.read(manager, RedisCacheManager.class, "cacheWriter", RedisCacheWriter.class)
                        .flatMap(this::refusalOf)
                        .filter(reason -> protectedNames.isEmpty())
                        .orElse(null);
        return new Summary(type.type(), whole, List.copyOf(protectedNames), Map.copyOf(refusals), !boots);
    }

    boolean isBoots() {
        return boots;
    }

    RedisSetups setups() {
        return setups;
    }

    SpringCaches caches() {
        return databases.caches();
    }

    String namespace() {
        return databases.namespace();
    }

    Naming namingOf(String requested, String name, boolean computesPrefix) {
        String declared = name.contains("#") ? requested : SpringCaches.withoutTtl(requested);
        if (renames) {
            Set<String> candidates = caches().declaredNames();
            declared = CacheNames.sourceOf(name, candidates)
                    .or(() -> CacheNames.sourceOf(requested, candidates))
                    .orElse(declared);
        }
        return new Naming(name, declared, renames || computesPrefix);
    }

    private Cache protect(String requested, Cache cache) {
        Cache inner = unwrapped(cache);
        if (inner instanceof ProtectedCache) {
            return cache;
        }
        Optional<String> refusal = refusalOf(requested, inner);
        if (refusal.isPresent()) {
            noteRefusal(inner.getName(), refusal.get());
            return cache;
        }
        if (protectedNames.size() < MAX_NAMES_NOTED) {
            protectedNames.add(inner.getName());
        }
        RedisCache redis = (RedisCache) inner;
        RedisCacheWriter writer = redis.getNativeCache();
        RedisNames names = databases.openNames(ConnectionFactories.of(writer).orElseThrow());
        ProtectedRedisCache front = new ProtectedRedisCache(
                this,
                requested,
                redis,
                names == null ? writer : databases.watcher().watching(writer, names),
                names);
        return cache instanceof TransactionAwareCacheDecorator ? new TransactionAwareFront(front) : front;
    }

    private Optional<String> refusalOf(String requested, Cache cache) {
        String name = cache.getName();
        if (exclusions.stream()
                .anyMatch(each -> CacheNames.means(each, name, renames) || CacheNames.means(each, requested, false))) {
            return Optional.of(Summary.EXCLUDED);
        }
        if (!(cache instanceof RedisCache redis) || addsToRedisCache(cache.getClass())) {
            return Optional.of("its class " + cache.getClass().getName() + " has behaviour of its own");
        }
        if (!Prefix.isCacheName(name)) {
            return Optional.of("its name is blank or longer than 200 characters");
        }
        if (!boots && redis.getCacheConfiguration().isTimeToIdleEnabled()) {
            return Optional.of("it has time-to-idle, and a read does not extend an entry's life in Seawall");
        }
        return refusalOf(redis.getNativeCache());
    }

    private Optional<String> refusalOf(RedisCacheWriter writer) {
        Optional<RedisConnectionFactory> factory = ConnectionFactories.of(writer);
        return factory.isEmpty()
                ? Optional.of("its RedisCacheWriter " + writer.getClass().getName() + " has behaviour of its own")
                : databases.refusalOf(factory.get(), boots);
    }

    private void noteRefusal(String name, String reason) {
        boolean news = !refusals.containsValue(reason) && !reason.equals(Summary.EXCLUDED);
        if (refusals.size() < MAX_NAMES_NOTED) {
            refusals.put(name, reason);
            if (reported && news) {
                LOG.log(Level.WARNING, "Seawall does not protect cache " + SafeText.quote(name) + ", as " + reason);
            }
        }
    }

    private String prefixOf(Cache cache) {
        return unwrapped(cache) instanceof RedisCache redis
                ? setups.prefixesOf(redis.getName(), redis.getCacheConfiguration())
                        .redisPrefix()
                : "";
    }

    private static Cache unwrapped(Cache cache) {
        return cache.getClass() == TransactionAwareCacheDecorator.class
                ? ((TransactionAwareCacheDecorator) cache).getTargetCache()
                : cache;
    }

    /** A subclass with no methods is there only to reach the protected constructor. */
    private static boolean addsToRedisCache(Class<?> type) {
        return Stream.<Class<?>>iterate(type, each -> each != RedisCache.class, Class::getSuperclass)
                .flatMap(each -> Stream.of(each.getDeclaredMethods()))
                .anyMatch(method -> !method.isSynthetic());
    }
}
