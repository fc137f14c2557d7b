package io.seawall.spring.database;

import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;

/** Cached methods that run the test's query. {@link Shop} has the settings of their caches. */
class Prices {
    @Cacheable(cacheNames = "price", key = "#id")
    public Integer get(String id, Supplier<Integer> query) {
        return query.get();
    }

    @Cacheable(cacheNames = "price", key = "#id")
    public Optional<Integer> find(String id, Supplier<Integer> query) {
        return Optional.ofNullable(query.get());
    }

    @Cacheable(cacheNames = "price", key = "#id", unless = "#result < 100")
    public Integer unlessDiscounted(String id, Supplier<Integer> query) {
        return query.get();
    }

    @Cacheable(cacheNames = "capped", key = "#id")
    public Integer capped(String id, Supplier<Integer> query) {
        return query.get();
    }

    @Cacheable(cacheNames = "reloaded", key = "#id")
    public Integer reloaded(String id, Supplier<Integer> query) {
        return query.get();
    }

    @Cacheable(cacheNames = "soft", key = "#id")
    public Integer soft(String id, Supplier<Integer> query) {
        return query.get();
    }

    @CacheEvict({"price", "soft"})
    public void changed(String id) {}
}
