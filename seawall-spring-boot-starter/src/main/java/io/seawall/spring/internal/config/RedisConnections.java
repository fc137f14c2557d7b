package io.seawall.spring.internal.config;

import io.lettuce.core.RedisURI;
import io.seawall.redis.RedisStore;
import java.util.Map;
import java.util.Optional;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** Finds the Redis that the application uses. Seawall makes its own connections to it, with its own deadlines. */
public final class RedisConnections {
    private static final String PREFIX = "spring.data.redis";

    private RedisConnections() {}

    /** Returns a store, or nothing if the application has no Redis. */
    public static Optional<RedisStore> find(ListableBeanFactory beans, Environment environment) {
        Binder binder = Binder.get(environment);
        if (binder.bind(PREFIX, Bindable.mapOf(String.class, Object.class))
                .orElse(Map.of())
                .isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(RedisStore.connect(RedisURI.Builder.redis(
                        binder.bind(PREFIX + ".host", String.class).orElse("localhost"),
                        binder.bind(PREFIX + ".port", Integer.class).orElse(RedisURI.DEFAULT_REDIS_PORT))
                .build()));
    }
}
