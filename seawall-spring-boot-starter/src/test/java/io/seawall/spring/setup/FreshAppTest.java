package io.seawall.spring.setup;

import static io.seawall.spring.setup.Apps.app;
import static io.seawall.spring.setup.Apps.boots;
import static io.seawall.spring.setup.Apps.loadsAfterTwoReads;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.Seawall;
import io.seawall.spring.internal.managers.SeawallCacheManager;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.core.task.TaskDecorator;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class FreshAppTest {

    @AutoClose
    private final LogLines log = new LogLines();

    @EnableCaching
    static class Caching {}

    /** Runs in a class loader of its own. */
    public static final class BareApp implements Runnable {

        @Override
        public void run() {
            app().run(context -> assertThat(loadsAfterTwoReads(context)).containsExactly(1L));
        }
    }

    /** Runs in a class loader of its own. */
    public static final class JdbcApp implements Runnable {

        @Override
        public void run() {
            JdbcDataSource h2 = new JdbcDataSource();
            h2.setURL("jdbc:h2:mem:");
            app().withBean(DataSourceTransactionManager.class, () -> new DataSourceTransactionManager(h2))
                    .run(context -> new TransactionTemplate(context.getBean(DataSourceTransactionManager.class))
                            .executeWithoutResult(status ->
                                    assertThat(loadsAfterTwoReads(context)).containsExactly(1L)));
        }
    }

    @Test
    void withNoRedisItCachesInMemoryAndSaysSoOnce() {
        app().withConfiguration(boots("Cache"))
                .withUserConfiguration(Caching.class)
                .run(context -> {
                    assertThat(context.getBean(CacheManager.class)).isInstanceOf(SeawallCacheManager.class);
                    assertThat(loadsAfterTwoReads(context)).containsExactly(1L);
                });
        assertThat(log.containing("No Redis is configured")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"spring-data|actuator|health|micrometer-core|spring-tx|jdbc|jedis|spring-orm|hibernate", "jdbc"})
    void cachesWithoutOptionalLibraries(String missing) throws Exception {
        runWithout(missing, BareApp.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"spring-orm|hibernate|persistence", "hibernate|persistence", "hibernate"})
    void cachesInATransactionWithoutPartsOfJpa(String missing) throws Exception {
        runWithout(missing, JdbcApp.class);
    }

    @Test
    void theApplicationsOwnCacheManagerWinsAndTheLogSaysSo() {
        app().withBean(CacheManager.class, ConcurrentMapCacheManager::new).run(context -> {
            assertThat(context).hasSingleBean(CacheManager.class).hasSingleBean(Seawall.class);
            assertThat(loadsAfterTwoReads(context)).containsExactly(1L);
        });
        assertThat(log.containing("its own CacheManager")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"NONE", "simple"})
    void anotherCacheTypeIsLeftToSpringBoot(String type) {
        app().withConfiguration(boots("Cache"))
                .withUserConfiguration(Caching.class)
                .withPropertyValues("spring.cache.type=" + type)
                .run(context -> {
                    assertThat(context).doesNotHaveBean(SeawallCacheManager.class);
                    assertThat(loadsAfterTwoReads(context)).hasSize(type.equals("NONE") ? 2 : 1);
                });
        assertThat(log.containing("spring.cache.type is")).hasSize(1);
    }

    @Test
    void canBeSwitchedOff() {
        app().withPropertyValues("seawall.enabled=false")
                .run(context ->
                        assertThat(context).doesNotHaveBean(Seawall.class).doesNotHaveBean(CacheManager.class));
    }

    @Test
    void aTaskDecoratorCarriesContextToLoadersOnOtherThreads() {
        ThreadLocal<String> tenant = new ThreadLocal<>();
        TaskDecorator carrier = task -> {
            String carried = tenant.get();
            return () -> {
                tenant.set(carried);
                task.run();
            };
        };
        app().withBean(TaskDecorator.class, () -> carrier).run(context -> {
            tenant.set("north");
            assertThat(context.getBean(Seawall.class)
                            .cache("tenant", Long.class, String.class)
                            .build(id -> tenant.get())
                            .getAsync(1L)
                            .get(30, TimeUnit.SECONDS))
                    .isEqualTo("north");
        });
    }

    private static void runWithout(String jars, Class<? extends Runnable> app) throws Exception {
        List<URL> path = new ArrayList<>();
        String[] entries = System.getProperty("java.class.path").split(File.pathSeparator, 0);
        for (String entry : entries) {
            if (!new File(entry).getName().matches(".*(" + jars + ").*\\.jar")) {
                path.add(Path.of(entry).toUri().toURL());
            }
        }
        assertThat(path).hasSizeLessThan(entries.length);
        ClassLoader usual = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader bare = new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Thread.currentThread().setContextClassLoader(bare);
            ((Runnable) bare.loadClass(app.getName()).getConstructor().newInstance()).run();
        } finally {
            Thread.currentThread().setContextClassLoader(usual);
        }
    }
}
