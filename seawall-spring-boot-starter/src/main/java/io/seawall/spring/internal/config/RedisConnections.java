package io.seawall.spring.internal.config;

import io.seawall.SettingsException;
import io.seawall.redis.RedisStore;
import java.util.List;
import java.util.Optional;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** Finds the Redis that the application uses. Seawall makes its own connections to it, with its own deadlines. */
public final class RedisConnections {
    private static final String FACTORY = "org.springframework.data.redis.connection.RedisConnectionFactory";
    private static final String REDISSON = "org.redisson.api.RedissonClient";

    /** Beans that show that there is a Redis, but not where. */
    private static final List<String> OTHER_CLIENTS = List.of(
            FACTORY,
            "org.springframework.data.redis.connection.ReactiveRedisConnectionFactory",
            "org.springframework.boot.autoconfigure.data.redis.RedisConnectionDetails",
            "org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails",
            "io.lettuce.core.AbstractRedisClient",
            "io.lettuce.core.api.StatefulConnection",
            REDISSON,
            "redis.clients.jedis.Jedis",
            "redis.clients.jedis.UnifiedJedis",
            "redis.clients.jedis.util.Pool");

    private RedisConnections() {}

    /**
     * Returns a store that has yet to connect, or nothing if the application has no Redis.
     *
     * @throws SettingsException if it has one whose address cannot be told
     */
    public static Optional<RedisStore> find(ListableBeanFactory beans, Environment environment) {
        Binder binder = Binder.get(environment);
        RedisProperties properties = new RedisProperties(binder, beans);
        if (!OptionalTypes.beanNames(beans, FACTORY).isEmpty()) {
            Optional<RedisStore> store = ConnectionFactories.find(beans, properties);
            if (store.isPresent()) {
                return store;
            }
        }
        if (properties.hasAddress()) {
            return Optional.of(properties.store());
        }
        List<String> redisson = OptionalTypes.beanNames(beans, REDISSON);
        if (redisson.size() == 1) {
            Optional<RedisAddress> address = RedissonConfigs.ofClient(beans.getBean(redisson.get(0)));
            if (address.isPresent()) {
                return address.map(RedisAddress::store);
            }
        }
        for (String type : OTHER_CLIENTS) {
            List<String> names = OptionalTypes.beanNames(beans, type);
            if (!names.isEmpty()) {
                throw unclear(
                        "it cannot read an address from the bean '" + names.get(0) + "'", "Set spring.data.redis.host");
            }
        }
        for (String old : List.of("host", "url", "cluster.nodes", "sentinel.master")) {
            if (environment.containsProperty("spring.redis." + old)) {
                throw unclear("Spring Boot no longer reads spring.redis." + old, "Write spring.data.redis." + old);
            }
        }
        if (properties.hasLogin() || CacheTypeCondition.typeIn(environment).equals("redis")) {
            return Optional.of(properties.store());
        }
        return Optional.empty();
    }

    static SettingsException unclear(String cause, String fix) {
        return new SettingsException("Seawall cannot tell how to reach the application's Redis, as " + cause + ". "
                + fix + ", or declare a bean that returns RedisStore.connect(...), or set seawall.enabled=false");
    }
}
