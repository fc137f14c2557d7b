package io.seawall.applications.pig;

import io.seawall.applications.Database;
import java.io.Serializable;
import java.time.Duration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** Shaped like pig: services with one shared manager class. One caches users by hand, and another evicts them. */
final class Services {
    private Services() {}

    record Result<T>(int code, T data) implements Serializable {}

    record User(String name, String role) implements Serializable {}

    /** Reads a TTL in seconds from the name, as in {@code menu#3600}. */
    static class AutoManager extends RedisCacheManager {
        AutoManager(RedisConnectionFactory redis) {
            super(RedisCacheWriter.nonLockingRedisCacheWriter(redis), RedisCacheConfiguration.defaultCacheConfig());
        }

        @Override
        protected RedisCache createRedisCache(String name, RedisCacheConfiguration configuration) {
            String[] parts = name.split("#", -1);
            return super.createRedisCache(
                    parts[0],
                    parts.length == 1
                            ? configuration
                            : configuration.entryTtl(Duration.ofSeconds(Long.parseLong(parts[1]))));
        }
    }

    @EnableCaching
    @EnableAutoConfiguration
    static class Common {
        @Bean
        AutoManager cacheManager(RedisConnectionFactory redis) {
            return new AutoManager(redis);
        }
    }

    @Import(Common.class)
    static class Auth {
        private final Database database;
        private final CacheManager caches;

        Auth(Database database, CacheManager caches) {
            this.database = database;
            this.caches = caches;
        }

        User login(String name) {
            Cache users = caches.getCache("user_details");
            if (users.get(name) != null) {
                return (User) users.get(name).get();
            }
            User user = new User(name, database.read("role/" + name));
            users.put(name, user);
            return user;
        }
    }

    @Import({Common.class, Management.class})
    static class Upms {}

    static class Management {
        private final Database database;

        Management(Database database) {
            this.database = database;
        }

        @Cacheable(cacheNames = "menu_details#3600", key = "#role")
        public Result<?> menu(String role) {
            return new Result<>(0, database.read("menu/" + role));
        }

        @CacheEvict(cacheNames = "menu_details", allEntries = true)
        public void setMenu(String role, String menu) {
            database.write("menu/" + role, menu);
        }

        @CacheEvict(cacheNames = "user_details", key = "#user.name()")
        public void update(User user) {
            database.write("role/" + user.name(), user.role());
        }

        @CacheEvict(cacheNames = "user_details", allEntries = true)
        public void resetRoles(String name) {
            database.write("role/" + name, "guest");
        }
    }
}
