package io.seawall.spring.setup;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.spring.SeawallAutoConfiguration;
import io.seawall.spring.setup.Apps.Products;
import io.seawall.testing.RedisServer;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.Cache;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Preheating with no bean, where the application has its own cache manager. */
class ManagerPreheatingTest {
    private static final RedisCacheConfiguration DEFAULTS = RedisCacheConfiguration.defaultCacheConfig();

    @AutoClose
    private final RedisServer redis = RedisServer.start();

    @AutoClose
    private final LogLines log = new LogLines();

    static class ByTenant extends RedisCacheManager {
        ByTenant(RedisCacheWriter writer) {
            super(writer, DEFAULTS);
        }

        @Override
        public Cache getCache(String name) {
            return super.getCache(name + ":7");
        }
    }

    @Test
    void aPlainManagersCacheIsPreheated() {
        try (ConfigurableApplicationContext app = start(writer -> new RedisCacheManager(writer, DEFAULTS))) {
            assertThat(app.getBean(Products.class).loaded()).containsExactly(1L);
            assertThat(Apps.loadsAfterTwoReads(app)).containsExactly(1L);
        }
    }

    @Test
    void aCacheWhosePrefixIsComputedIsNot() {
        RedisCacheConfiguration computed = DEFAULTS.computePrefixWith(name -> "tenant 7:" + name + "::");
        try (ConfigurableApplicationContext app = start(writer -> new RedisCacheManager(writer, computed))) {
            assertThat(app.getBean(Products.class).loaded()).isEmpty();
            assertThat(log.containing("may be another for each caller")).hasSize(1);
        }
    }

    @Test
    void norIsOneWhoseManagerAddsTheTenant() {
        try (ConfigurableApplicationContext app = start(ByTenant::new)) {
            assertThat(app.getBean(Products.class).loaded()).isEmpty();
            assertThat(log.containing("may choose another cache for each caller"))
                    .hasSize(1);
        }
    }

    private ConfigurableApplicationContext start(Function<RedisCacheWriter, RedisCacheManager> manager) {
        return new SpringApplicationBuilder(SeawallAutoConfiguration.class)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .properties("seawall.caches.product.hot.keys=1", "seawall.redis.timeout=10s")
                .initializers(context -> {
                    GenericApplicationContext beans = (GenericApplicationContext) context;
                    beans.registerBean(Products.class, Products::new);
                    beans.registerBean(
                            LettuceConnectionFactory.class,
                            () -> new LettuceConnectionFactory("127.0.0.1", redis.port()));
                    beans.registerBean(
                            RedisCacheManager.class,
                            () -> manager.apply(RedisCacheWriter.nonLockingRedisCacheWriter(
                                    beans.getBean(LettuceConnectionFactory.class))));
                })
                .run();
    }
}
