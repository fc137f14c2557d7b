package io.seawall.spring.dropin.meaning;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.spring.dropin.Deployment;
import io.seawall.spring.dropin.Deployment.Loads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** What a cache's Redis configuration means for each kind of call. */
abstract class ConfigurationCases extends Cases {
    static class Manager {
        @Bean
        RedisCacheManager cacheManager(RedisConnectionFactory redis) {
            RedisCacheConfiguration usual = RedisCacheConfiguration.defaultCacheConfig();
            return RedisCacheManager.builder(redis)
                    .withCacheConfiguration(
                            "timed",
                            usual.entryTtl((key, value) -> Duration.ofHours(
                                    key instanceof Integer hours ? hours + (value == null ? 100 : 0) : 1)))
                    .withCacheConfiguration("strict", usual.disableCachingNullValues())
                    .withCacheConfiguration("forgiving", usual.entryTtl((key, value) -> {
                        if ("untimed".equals(value)) {
                            throw new IllegalArgumentException();
                        }
                        return Duration.ofHours(1);
                    }))
                    .build();
        }
    }

    static class Methods {
        private final Loads loads;

        Methods(Loads loads) {
            this.loads = loads;
        }

        @Cacheable(cacheNames = "timed", key = "#hours")
        public String find(int hours, String value) {
            return value;
        }

        @Cacheable(cacheNames = "timed", key = "#hours")
        public CompletableFuture<String> findLater(int hours) {
            return CompletableFuture.completedFuture("tea");
        }

        @CachePut("timed")
        public String save(int hours) {
            return "tea";
        }

        @Cacheable(cacheNames = "strict", key = "#id", unless = "#result == null")
        public String findUnlessNull(String id, String value) {
            return loads.counted(value);
        }

        @Cacheable(cacheNames = "strict", key = "#id")
        public String findStrictly(String id, String value) {
            return value;
        }

        @Cacheable("forgiving")
        public String findUntimed(String id) {
            return loads.counted("untimed");
        }
    }

    @Test
    void theTtlFunctionGetsTheCallersKeyAndTheValue() throws Exception {
        bothSee(
                (nodes, seen) -> {
                    Methods methods = nodes.first.getBean(Methods.class);
                    Cache timed = cache(nodes.first, "timed");
                    methods.find(11, "tea");
                    methods.findLater(12).get();
                    methods.save(13);
                    timed.put(14, "tea");
                    timed.putIfAbsent(15, "tea");
                    new TransactionTemplate(nodes.first.getBean(PlatformTransactionManager.class))
                            .executeWithoutResult(status -> {
                                methods.save(16);
                                methods.find(17, "tea");
                            });
                    methods.find(18, null);
                    timed.put(19, null);
                    for (int key = 11; key <= 19; key++) {
                        seen.add(hoursLeft(nodes, key));
                    }
                },
                11,
                12,
                13,
                14,
                15,
                16,
                17,
                118,
                119);
    }

    @Test
    void aTtlFunctionThatThrowsFailsOnlyThePut() throws Exception {
        int loads = bothSee(
                (nodes, seen) -> {
                    List<String> errors = nodes.first.getBean(Wiring.class).errors;
                    errors.clear();
                    seen.add(nodes.first.getBean(Methods.class).findUntimed(id));
                    seen.add(nodes.first.getBean(Methods.class).findUntimed(id));
                    seen.addAll(errors);
                    errors.clear();
                },
                "untimed",
                "untimed",
                "put",
                "put");
        assertThat(loads).isEqualTo(2);
    }

    @Test
    void aCacheThatAllowsNoNullsStoresNone() throws Exception {
        int loads = bothSee(
                (nodes, seen) -> {
                    seen.add(nodes.first.getBean(Methods.class).findUnlessNull(id, null));
                    seen.add(cache(nodes.first, "strict").putIfAbsent(id, null));
                    seen.add(stored(nodes, "strict", id));
                    seen.add(nodes.first.getBean(Methods.class).findUnlessNull(id, "tea"));
                    seen.add(cache(nodes.first, "strict").putIfAbsent(id, null).get());
                },
                null,
                null,
                "absent",
                "tea",
                "tea");
        assertThat(loads).isEqualTo(2);
    }

    /** Spring's cache throws here. */
    @Test
    void onSeawallSuchACacheStillReturnsANull() {
        Methods methods = both.seawall.first.getBean(Methods.class);
        assertThat(methods.findStrictly(id, null)).isNull();
        assertThat(methods.findStrictly(id, "tea")).isEqualTo("tea");
    }

    private static int hoursLeft(Deployment nodes, int key) {
        assertThat(stored(nodes, "timed", key)).isNotEqualTo("absent");
        List<String> names = nodes.redis.commands().keys("*timed*:" + key);
        assertThat(names).hasSize(1);
        return Math.round(nodes.redis.commands().ttl(names.get(0)) / 3600f);
    }
}
