package io.seawall.spring.annotations;

import io.seawall.testing.RedisServer;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.springframework.context.ConfigurableApplicationContext;

/** Two instances of one application on one Redis, shared by the tests of a class. */
abstract class TwoInstances {
    static RedisServer redis;
    static ConfigurableApplicationContext first;
    static ConfigurableApplicationContext second;
    static Catalog here;
    static Catalog there;

    final String id = UUID.randomUUID().toString();
    final AtomicInteger loads = new AtomicInteger();

    @BeforeAll
    static void start() {
        redis = RedisServer.start();
        String[] settings = {"seawall.caches.reloaded.strategy=logical", "seawall.caches.reloaded.ttl=100ms"};
        first = Apps.start(redis, List.of(Catalog.class), settings);
        second = Apps.start(redis, List.of(Catalog.class), settings);
        here = first.getBean(Catalog.class);
        there = second.getBean(Catalog.class);
    }

    @AfterAll
    static void stop() {
        first.close();
        second.close();
        redis.close();
    }

    <T> Supplier<T> counted(T value) {
        return () -> {
            loads.incrementAndGet();
            return value;
        };
    }
}
