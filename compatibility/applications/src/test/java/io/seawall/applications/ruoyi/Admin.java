package io.seawall.applications.ruoyi;

import io.seawall.applications.Database;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.cache.Cache;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Primary;
import org.springframework.data.redis.cache.BatchStrategies;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;
import org.springframework.data.redis.serializer.RedisSerializer;

/** Shaped like ruoyi-vue-pro: Redisson, JSON values, a manager for TTLs in names, and a subclass of it for tenants. */
@EnableCaching
@EnableAutoConfiguration
@Import(Admin.Permissions.class)
class Admin {
    static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    /** Not serializable, since the application stores JSON. */
    static class Role {
        public String name;
        public Set<Long> menus = new HashSet<>();
    }

    static class TimeoutManager extends RedisCacheManager {
        private static final Pattern WITH_TTL = Pattern.compile("(.+)#(\\w+)(:.+)?");

        TimeoutManager(RedisCacheWriter writer, RedisCacheConfiguration defaults) {
            super(writer, defaults);
        }

        @Override
        protected RedisCache createRedisCache(String name, RedisCacheConfiguration configuration) {
            Matcher parts = WITH_TTL.matcher(name);
            return parts.matches()
                    ? super.createRedisCache(
                            parts.replaceFirst("$1$3"),
                            configuration.entryTtl(DurationStyle.SIMPLE.parse(parts.group(2))))
                    : super.createRedisCache(name, configuration);
        }
    }

    static class TenantManager extends TimeoutManager {
        TenantManager(RedisCacheWriter writer, RedisCacheConfiguration defaults) {
            super(writer, defaults);
        }

        @Override
        public Cache getCache(String name) {
            return super.getCache(TENANT.get() == null || name.equals("client") ? name : name + ":" + TENANT.get());
        }
    }

    static class Permissions {
        private final Database database;

        Permissions(Database database) {
            this.database = database;
        }

        @Cacheable(cacheNames = "role#300s", key = "#id", unless = "#result == null")
        public Role role(long id) {
            String name = database.read(TENANT.get() + "/role/" + id);
            if (name == null) {
                return null;
            }
            Role role = new Role();
            role.name = name;
            role.menus.add(7L);
            return role;
        }

        @Cacheable(cacheNames = "client", key = "#id")
        public String client(String id) {
            return database.read("client/" + id);
        }

        @CacheEvict(cacheNames = "role", key = "#id")
        public void rename(long id, String name) {
            database.write(TENANT.get() + "/role/" + id, name);
        }

        @CacheEvict(cacheNames = "role", allEntries = true)
        public void importRoles(Runnable writes) {
            writes.run();
        }
    }

    @Bean
    RedisCacheConfiguration cacheDefaults() {
        return RedisCacheConfiguration.defaultCacheConfig()
                .computePrefixWith(name -> name + ":")
                .entryTtl(Duration.ofHours(1))
                .serializeValuesWith(SerializationPair.fromSerializer(RedisSerializer.json()));
    }

    @Bean
    RedisCacheManager timeoutManager(StringRedisTemplate redis, RedisCacheConfiguration defaults) {
        return new TimeoutManager(writerOf(redis), defaults);
    }

    @Bean
    @Primary
    RedisCacheManager tenantManager(StringRedisTemplate redis, RedisCacheConfiguration defaults) {
        return new TenantManager(writerOf(redis), defaults);
    }

    private static RedisCacheWriter writerOf(StringRedisTemplate redis) {
        return RedisCacheWriter.nonLockingRedisCacheWriter(redis.getConnectionFactory(), BatchStrategies.scan(30));
    }
}
