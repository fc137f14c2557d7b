package io.seawall.spring.values;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.seawall.spring.dropin.Deployment.Loads;
import java.io.IOException;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.data.redis.serializer.SerializationException;

/** One cache that has the application's own serializer. */
class Accounts {
    private final Loads loads;

    record Account(String name, @JsonIgnore String password) {}

    Accounts(Loads loads) {
        this.loads = loads;
    }

    @Cacheable("account")
    public Account find(String name) {
        return loads.counted(new Account(name, "secret"));
    }

    static class Manager {
        @Bean
        RedisCacheManager cacheManager(RedisConnectionFactory redis) {
            return RedisCacheManager.builder(redis)
                    .withCacheConfiguration(
                            "account",
                            RedisCacheConfiguration.defaultCacheConfig()
                                    .serializeValuesWith(SerializationPair.fromSerializer(new Json())))
                    .build();
        }
    }

    private static final class Json implements RedisSerializer<Account> {
        private final ObjectMapper mapper = new ObjectMapper();

        @Override
        public byte[] serialize(Account account) {
            try {
                return mapper.writeValueAsBytes(account);
            } catch (IOException failure) {
                throw new SerializationException("Cannot write", failure);
            }
        }

        @Override
        public Account deserialize(byte[] bytes) {
            try {
                return mapper.readValue(bytes, Account.class);
            } catch (IOException failure) {
                throw new SerializationException("Cannot read", failure);
            }
        }
    }
}
