package io.seawall.applications.jeecg;

import io.seawall.applications.Database;
import java.time.Duration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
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
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;
import org.springframework.data.redis.serializer.RedisSerializer;

/** Shaped like JeecgBoot: it deletes its caches' entries by their Redis names, and keeps keys of its own among them. */
@EnableCaching
@EnableAutoConfiguration
@Import({LowCode.Lookups.class, LowCode.Console.class})
class LowCode {
    static final String DICTIONARY = "sys:cache:dict";
    static final String USERS = "sys:cache:user";

    static class Lookups {
        private final Database database;

        Lookups(Database database) {
            this.database = database;
        }

        @Cacheable(cacheNames = DICTIONARY, key = "#code + ':' + #item", unless = "#result == null")
        public String text(String code, String item) {
            return database.read(code + "/" + item);
        }

        @Cacheable(cacheNames = USERS + "#3600", key = "#name")
        public String user(String name) {
            return database.read("user/" + name);
        }

        @Cacheable(USERS)
        public String permission(String name, int level) {
            return database.read("user/" + name) + level;
        }

        @CacheEvict(cacheNames = DICTIONARY, allEntries = true)
        public void setText(String code, String item, String text) {
            database.write(code + "/" + item, text);
        }
    }

    record Console(RedisTemplate<String, Object> redis, Lookups lookups) {
        void refreshDictionaries() {
            redis.delete(redis.keys(DICTIONARY + "*"));
        }

        void logOut(String name) {
            redis.delete(USERS + "::" + name);
        }

        void forgetPermission(String name, int level) {
            redis.delete(USERS + "::SimpleKey [" + name + ", " + level + "]");
        }

        /** Keeps its own copy under the cache's prefix, and relies on the cache's clear to remove that. */
        Object translate(String code, String item) {
            String key = DICTIONARY + "::" + code + ":" + item + ":text";
            if (!redis.hasKey(key)) {
                redis.opsForValue().set(key, lookups.text(code, item));
            }
            return redis.opsForValue().get(key);
        }
    }

    @Bean
    RedisTemplate<String, Object> redisTemplate(LettuceConnectionFactory factory) {
        RedisTemplate<String, Object> template = new RedisTemplate<>();
        template.setConnectionFactory(factory);
        template.setKeySerializer(RedisSerializer.string());
        template.setValueSerializer(RedisSerializer.json());
        template.afterPropertiesSet();
        return template;
    }

    @Bean
    CacheManager cacheManager(LettuceConnectionFactory factory) {
        RedisCacheConfiguration defaults = RedisCacheConfiguration.defaultCacheConfig()
                .entryTtl(Duration.ofHours(6))
                .serializeValuesWith(SerializationPair.fromSerializer(RedisSerializer.json()));
        RedisCacheManager manager = new RedisCacheManager(RedisCacheWriter.lockingRedisCacheWriter(factory), defaults) {
            @Override
            protected RedisCache createRedisCache(String name, RedisCacheConfiguration configuration) {
                int mark = name.indexOf('#');
                return mark < 0
                        ? super.createRedisCache(name, configuration)
                        : super.createRedisCache(
                                name.substring(0, mark),
                                configuration.entryTtl(Duration.ofSeconds(Long.parseLong(name.substring(mark + 1)))));
            }
        };
        manager.setTransactionAware(true);
        return manager;
    }
}
