package io.seawall.spring.annotations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.testing.RedisServer;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.cache.interceptor.CacheErrorHandler;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.cache.interceptor.SimpleCacheErrorHandler;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.transaction.TransactionDefinition;
import reactor.core.publisher.Mono;

class CustomisationTest {

    static class Choices implements CachingConfigurer {
        final List<String> errors = new CopyOnWriteArrayList<>();

        @Override
        public KeyGenerator keyGenerator() {
            return (target, method, arguments) -> "tenant:" + arguments[0];
        }

        @Override
        public CacheErrorHandler errorHandler() {
            return new SimpleCacheErrorHandler() {
                @Override
                public void handleCacheGetError(RuntimeException failure, Cache cache, Object key) {
                    errors.add("get " + cache.getName());
                }

                @Override
                public void handleCacheEvictError(RuntimeException failure, Cache cache, Object key) {
                    errors.add("evict " + cache.getName());
                }

                @Override
                public void handleCachePutError(RuntimeException failure, Cache cache, Object key, Object value) {
                    errors.add("put " + cache.getName());
                }
            };
        }

        @Bean
        CacheResolver byRegion(CacheManager own) {
            CacheManager foreign = new ConcurrentMapCacheManager();
            return call -> List.of((call.getArgs()[0].equals("local") ? foreign : own).getCache("region"));
        }
    }

    static class Regions {
        @Cacheable(cacheResolver = "byRegion")
        public String find(String region) {
            return UUID.randomUUID().toString();
        }
    }

    /** Runs where spring-tx is not to be found. */
    public static class WithoutTransactions implements Function<Integer, List<String>> {
        @Override
        public List<String> apply(Integer port) {
            try (ConfigurableApplicationContext app = Apps.start(port, List.of(Catalog.class))) {
                Catalog catalog = app.getBean(Catalog.class);
                return List.of(
                        catalog.text(1, () -> "tea"),
                        catalog.mono(1, Mono.just("other")).block());
            }
        }
    }

    private static RedisServer redis;
    private static ConfigurableApplicationContext app;

    @BeforeAll
    static void start() {
        redis = RedisServer.start();
        app = Apps.start(redis, List.of(Choices.class, Catalog.class, Regions.class));
    }

    @AfterAll
    static void stop() {
        app.close();
        redis.close();
    }

    @Test
    void theApplicationsKeyGeneratorAndResolverAreUsed() {
        Regions regions = app.getBean(Regions.class);
        String north = regions.find("north");
        String local = regions.find("local");

        assertThat(Apps.cache(app, "region").get("tenant:north", String.class)).isEqualTo(north);
        assertThat(Apps.cache(app, "region").get("tenant:local")).isNull();
        assertThat(List.of(regions.find("north"), regions.find("local"))).containsExactly(north, local);
    }

    @Test
    void theApplicationsErrorHandlerHearsOfTheCachesFailuresAndNotOfTheMethods() {
        Catalog catalog = app.getBean(Catalog.class);
        Object keyWithoutText = new Object();

        assertThat(catalog.text(keyWithoutText, () -> "tea")).isEqualTo("tea");
        assertThat(catalog.save(keyWithoutText, "tea")).isEqualTo("tea");
        catalog.evict(keyWithoutText, () -> {});
        assertThatThrownBy(() -> catalog.text("failing", () -> {
                    throw new IllegalStateException();
                }))
                .isInstanceOf(IllegalStateException.class);

        assertThat(app.getBean(Choices.class).errors).containsExactly("get text", "put text", "evict text");
    }

    @Test
    @SuppressWarnings("unchecked")
    void annotationsWorkWithoutSpringTx() throws Exception {
        List<URL> jars = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!entry.isEmpty() && !entry.matches(".*spring-(tx|jdbc|data)-[^/]*")) {
                jars.add(Path.of(entry).toUri().toURL());
            }
        }
        ClassLoader own = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader without =
                new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            assertThatThrownBy(() -> without.loadClass(TransactionDefinition.class.getName()))
                    .isInstanceOf(ClassNotFoundException.class);
            Thread.currentThread().setContextClassLoader(without);
            Function<Integer, List<String>> run =
                    (Function<Integer, List<String>>) without.loadClass(WithoutTransactions.class.getName())
                            .getConstructor()
                            .newInstance();
            assertThat(run.apply(redis.port())).containsExactly("tea", "tea");
        } finally {
            Thread.currentThread().setContextClassLoader(own);
        }
    }
}
