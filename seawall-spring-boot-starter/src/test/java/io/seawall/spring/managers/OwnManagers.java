package io.seawall.spring.managers;

import io.seawall.spring.dropin.Deployment.Loads;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.transaction.TransactionAwareCacheManagerProxy;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;
import org.springframework.data.redis.serializer.StringRedisSerializer;

/** An application with a Redis cache manager of each kind that is common. */
class OwnManagers {
    static final ThreadLocal<String> TENANT = new ThreadLocal<>();
    private static final RedisCacheConfiguration PLAIN = RedisCacheConfiguration.defaultCacheConfig();

    /** Adds the tenant to each name, and reads a TTL in seconds from it. */
    static final class TenantManager extends RedisCacheManager {
        TenantManager(RedisCacheWriter writer) {
            super(writer, PLAIN.computePrefixWith(name -> name + ":"));
        }

        @Override
        public Cache getCache(String name) {
            return super.getCache(TENANT.get() == null ? name : name + ":" + TENANT.get());
        }

        @Override
        protected RedisCache createRedisCache(String name, RedisCacheConfiguration configuration) {
            String seconds = name.replaceAll(".*#(\\d+).*|.*", "$1");
            return seconds.isEmpty()
                    ? super.createRedisCache(name, configuration)
                    : super.createRedisCache(
                            name.replace("#" + seconds, ""),
                            configuration.entryTtl(Duration.ofSeconds(Long.parseLong(seconds))));
        }

        void forgetUsers() {
            getCache("user").clear();
        }
    }

    /** Never asks Spring for a cache. */
    static class OwnMapManager extends RedisCacheManager {
        private final Map<String, Cache> caches = new ConcurrentHashMap<>();

        OwnMapManager(RedisCacheWriter writer) {
            super(writer, PLAIN);
        }

        @Override
        public Cache getCache(String name) {
            return caches.computeIfAbsent(TENANT.get() + ":" + name, full -> createRedisCache(full, PLAIN));
        }
    }

    /** Asks Spring for some caches, and makes those with a TTL in their name for each call. */
    static class HalfOwnManager extends RedisCacheManager {
        HalfOwnManager(RedisCacheWriter writer) {
            super(writer, PLAIN);
        }

        @Override
        public Cache getCache(String name) {
            return name.contains("#") ? withTtl(name.split("#", 2)) : super.getCache(name);
        }

        private Cache withTtl(String[] parts) {
            return createRedisCache(parts[0], PLAIN.entryTtl(Duration.ofSeconds(Long.parseLong(parts[1]))));
        }
    }

    /** Makes its template itself. */
    static class Cleaner {
        final StringRedisTemplate redis;

        Cleaner(RedisConnectionFactory factory) {
            redis = new StringRedisTemplate(factory);
        }
    }

    static class Reads {
        private final Loads loads;

        Reads(Loads loads) {
            this.loads = loads;
        }

        @Cacheable(cacheNames = "user#300", key = "#id")
        public String user(long id, String stored) {
            return loads.counted(stored);
        }

        @CacheEvict(cacheNames = "user", key = "#id")
        public void forgetUser(long id) {}

        @CacheEvict(cacheNames = "user", allEntries = true)
        public void forgetUsers() {}

        @Cacheable(cacheResolver = "byArgument", key = "#key")
        public String read(String manager, String cache, Object key, String stored) {
            return loads.counted(stored);
        }

        @CacheEvict(cacheResolver = "byArgument", key = "#key")
        public void evict(String manager, String cache, Object key) {}

        @CacheEvict(cacheResolver = "byArgument", allEntries = true)
        public void clear(String manager, String cache) {}
    }

    static <T> T as(String tenant, Supplier<T> call) {
        TENANT.set(tenant);
        try {
            return call.get();
        } finally {
            TENANT.remove();
        }
    }

    static void runAs(String tenant, Runnable call) {
        as(tenant, () -> {
            call.run();
            return "";
        });
    }

    @Bean
    CacheResolver byArgument(ApplicationContext beans) {
        return call -> Set.of(
                beans.getBean((String) call.getArgs()[0], CacheManager.class).getCache((String) call.getArgs()[1]));
    }

    @Bean
    @Primary
    TenantManager tenants(RedisConnectionFactory redis) {
        return new TenantManager(RedisCacheWriter.nonLockingRedisCacheWriter(redis));
    }

    @Bean
    OwnMapManager ownMap(RedisConnectionFactory redis) {
        return new OwnMapManager(RedisCacheWriter.lockingRedisCacheWriter(redis));
    }

    @Bean
    HalfOwnManager halfOwn(RedisConnectionFactory redis) {
        return new HalfOwnManager(RedisCacheWriter.nonLockingRedisCacheWriter(redis));
    }

    @Bean
    RedisCacheManager missing(RedisConnectionFactory redis) {
        return new RedisCacheManager(RedisCacheWriter.nonLockingRedisCacheWriter(redis), PLAIN) {
            @Override
            protected RedisCache getMissingCache(String name) {
                return createRedisCache(name, PLAIN.entryTtl(Duration.ofMinutes(name.length())));
            }
        };
    }

    @Bean
    CacheManager wrapping(RedisConnectionFactory redis) {
        return new TransactionAwareCacheManagerProxy(RedisCacheManager.create(redis));
    }

    @Bean
    RedisCacheManager texts(RedisConnectionFactory redis) {
        return with(
                redis,
                PLAIN.computePrefixWith(name -> name + ":")
                        .serializeValuesWith(SerializationPair.fromSerializer(new StringRedisSerializer())));
    }

    @Bean
    Cleaner cleaner(RedisConnectionFactory redis) {
        return new Cleaner(redis);
    }

    @Bean
    RedisCacheManager plain(RedisConnectionFactory redis) {
        return RedisCacheManager.builder(redis)
                .withCacheConfiguration("noNulls", PLAIN.disableCachingNullValues())
                .withCacheConfiguration(
                        "byValue",
                        PLAIN.entryTtl((key, value) ->
                                Duration.ofMinutes(String.valueOf(value).length())))
                .withCacheConfiguration(
                        "idle", PLAIN.entryTtl(Duration.ofMinutes(5)).enableTimeToIdle())
                .build();
    }

    @Bean
    RedisCacheManager prefixed(RedisConnectionFactory redis) {
        return with(redis, PLAIN.prefixCacheNameWith("eu:"));
    }

    @Bean
    RedisCacheManager computed(RedisConnectionFactory redis) {
        return with(redis, PLAIN.computePrefixWith(name -> TENANT.get().strip() + "/" + name + "::"));
    }

    @Bean
    RedisCacheManager serialized(RedisConnectionFactory redis) {
        return with(redis, PLAIN.serializeKeysWith(SerializationPair.fromSerializer(new StringRedisSerializer() {
            @Override
            public byte[] serialize(String name) {
                return super.serialize(TENANT.get() + "@" + name);
            }
        })));
    }

    @Bean
    RedisCacheManager unprefixed(RedisConnectionFactory redis) {
        return with(redis, PLAIN.disableKeyPrefix());
    }

    @Bean
    RedisCacheManager fixed(RedisConnectionFactory redis) {
        return RedisCacheManager.builder(redis)
                .initialCacheNames(Set.of("listed"))
                .disableCreateOnMissingCache()
                .transactionAware()
                .build();
    }

    private static RedisCacheManager with(RedisConnectionFactory redis, RedisCacheConfiguration configuration) {
        return RedisCacheManager.builder(redis).cacheDefaults(configuration).build();
    }
}
