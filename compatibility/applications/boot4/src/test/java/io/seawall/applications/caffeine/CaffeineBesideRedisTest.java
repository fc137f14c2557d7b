package io.seawall.applications.caffeine;

import static io.seawall.applications.Deployment.JDBC;
import static io.seawall.applications.Deployment.REDISSON;
import static io.seawall.applications.Deployment.without;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.applications.Database;
import io.seawall.applications.Deployment;
import io.seawall.applications.Deployment.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.cache.actuate.endpoint.CachesEndpoint;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.caffeine.CaffeineCacheManager;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Primary;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.RedisConnectionFactory;

class CaffeineBesideRedisTest {
    private static final String[] PROPERTIES = {
        without(REDISSON, JDBC),
        "spring.jmx.enabled=true",
        "management.endpoints.jmx.exposure.include=caches",
        "spring.jmx.unique-names=true"
    };

    @EnableCaching
    @EnableAutoConfiguration
    @Import(Catalog.class)
    static class Store {
        @Bean
        @Primary
        CacheManager local() {
            return new CaffeineCacheManager();
        }

        @Bean
        CacheManager shared(RedisConnectionFactory redis) {
            return RedisCacheManager.create(redis);
        }
    }

    static class Catalog {
        private final Database database;

        Catalog(Database database) {
            this.database = database;
        }

        @Cacheable("country")
        public String country(String id) {
            return database.read(id);
        }

        @Cacheable(cacheNames = "price", cacheManager = "shared")
        public String price(String id) {
            return database.read(id);
        }

        @Caching(cacheable = {@Cacheable("near"), @Cacheable(cacheNames = "far", cacheManager = "shared")})
        public String onBoth(String id) {
            return database.read(id);
        }

        @Caching(
                evict = {
                    @CacheEvict(cacheNames = "country", key = "#id"),
                    @CacheEvict(cacheNames = "price", key = "#id", cacheManager = "shared")
                })
        public void change(String id, String value) {
            database.write(id, value);
        }
    }

    @Test
    void theLocalCachesStayLocalAndTheRedisOnesAreShared() {
        Outcome outcome = Deployment.onBothCaches(nodes -> {
            ApplicationContext firstNode = nodes.start(Store.class, PROPERTIES);
            Catalog first = firstNode.getBean(Catalog.class);
            Catalog second = nodes.start(Store.class, PROPERTIES).getBean(Catalog.class);
            nodes.database.write("1", "old");

            List<Object> seen = new ArrayList<>();
            seen.add(List.of(first.country("1"), second.country("1"), first.price("1"), second.price("1")));
            seen.add(List.of(first.onBoth("1"), second.onBoth("1")));
            second.change("1", "new");
            seen.add(List.of(first.country("1"), second.country("1"), first.price("1"), second.price("1")));

            CachesEndpoint endpoint = firstNode.getBean(CachesEndpoint.class);
            seen.add(new TreeSet<>(endpoint.caches()
                    .getCacheManagers()
                    .get("shared")
                    .getCaches()
                    .keySet()));
            nodes.database.write("1", "newest");
            endpoint.clearCache("price", "shared");
            seen.add(second.price("1"));
            return seen;
        });

        assertThat(outcome)
                .isEqualTo(new Outcome(
                        List.of(
                                List.of("old", "old", "old", "old"),
                                List.of("old", "old"),
                                List.of("old", "new", "new", "new"),
                                Set.of("far", "price"),
                                "newest"),
                        7,
                        Set.of("far", "price")));
    }
}
