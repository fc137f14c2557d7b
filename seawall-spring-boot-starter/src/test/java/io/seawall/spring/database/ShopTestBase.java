package io.seawall.spring.database;

import io.seawall.testing.RedisServer;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** Runs the shop on Seawall, and on Spring's own Redis cache as the control. Each test has a product that costs 100. */
abstract class ShopTestBase {
    static RedisServer redis;
    static Shop seawall;
    static Shop control;

    final String id = UUID.randomUUID().toString();
    final AtomicInteger loads = new AtomicInteger();

    @BeforeAll
    static void start() {
        redis = RedisServer.start();
        seawall = new Shop(redis);
        control = Shop.withoutSeawall(redis);
    }

    @AfterAll
    static void stop() {
        seawall.close();
        control.close();
        redis.close();
    }

    static List<Shop> both() {
        return List.of(seawall, control);
    }

    @BeforeEach
    void addProduct() {
        seawall.main.setPrice(id, 100);
        seawall.orders.setPrice(id, 100);
    }

    static Supplier<Integer> after(Runnable first, Supplier<Integer> query) {
        return () -> {
            first.run();
            return query.get();
        };
    }

    Supplier<Integer> counted(Supplier<Integer> query) {
        return after(loads::incrementAndGet, query);
    }

    /** Returns the product's cached price as other threads see it, or null. */
    Integer cached() {
        return Crowd.elsewhere(() -> seawall.cache("price").get(id, Integer.class));
    }
}
