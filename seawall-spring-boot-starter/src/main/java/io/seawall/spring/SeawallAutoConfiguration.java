package io.seawall.spring;

import io.seawall.Seawall;
import io.seawall.spi.Store;
import io.seawall.spring.internal.StartupPreheater;
import io.seawall.spring.internal.annotations.InterceptorInstaller;
import io.seawall.spring.internal.caching.Customizations;
import io.seawall.spring.internal.caching.SpringCaches;
import io.seawall.spring.internal.config.CacheNameCheck;
import io.seawall.spring.internal.config.CacheTypeCondition;
import io.seawall.spring.internal.config.EnvironmentSettings;
import io.seawall.spring.internal.config.NoOwnNodeCondition;
import io.seawall.spring.internal.config.RedisConnections;
import io.seawall.spring.internal.config.SettingsRefresher;
import io.seawall.spring.internal.database.Databases;
import io.seawall.spring.internal.managers.DefaultManager;
import io.seawall.spring.internal.managers.Managers;
import io.seawall.spring.internal.observe.Observability;
import io.seawall.spring.internal.transactions.ThreadTransactions;
import io.seawall.spring.internal.transactions.Transactions;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Optional;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.DependsOn;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.task.TaskDecorator;

/**
 * Adds a {@link Seawall} bean and protects the caches of each Redis {@link CacheManager} with it, unless {@code
 * seawall.enabled} is false. An application that has chosen no cache also gets a manager.
 */
@AutoConfiguration(
        beforeName = {
            "org.springframework.boot.autoconfigure.cache.CacheAutoConfiguration",
            "org.springframework.boot.cache.autoconfigure.CacheAutoConfiguration"
        },
        afterName = {
            "org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration",
            "org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration"
        })
@ConditionalOnProperty(name = "seawall.enabled", matchIfMissing = true)
@Import(Observability.class)
public final class SeawallAutoConfiguration {
    private static final System.Logger LOG = System.getLogger("io.seawall");

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static InterceptorInstaller seawallInterceptorInstaller(BeanFactory beans) {
        return new InterceptorInstaller(beans);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static DefaultManager seawallDefaultManager(ConfigurableEnvironment environment) {
        return new DefaultManager(environment, Annotations.class);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static Managers seawallManagers(ConfigurableListableBeanFactory beans, ConfigurableEnvironment environment) {
        return new Managers(beans, environment);
    }

    @Bean
    @Conditional(NoOwnNodeCondition.class)
    Seawall seawall(
            ConfigurableListableBeanFactory beans,
            ConfigurableEnvironment environment,
            ObjectProvider<Store> stores,
            ObjectProvider<TaskDecorator> decorators) {
        EnvironmentSettings settings = new EnvironmentSettings(environment);
        boolean servesAnnotations = DefaultManager.followsBootsProperties(beans);
        Seawall.Builder builder = Seawall.builder().settings(settings.startup(beans, servesAnnotations));
        decorators.ifUnique(decorator -> builder.contextCarrier(decorator::decorate));
        Optional.ofNullable(stores.getIfAvailable())
                .or(() -> RedisConnections.find(beans, environment))
                .ifPresentOrElse(
                        builder::store,
                        () -> LOG.log(
                                Level.WARNING,
                                "No Redis is configured, so Seawall keeps its entries in this process's memory, and"
                                        + " other instances see none of its changes. Set spring.data.redis.host"));
        Seawall node = builder.build();
        try {
            settings.applyTo(node);
        } catch (RuntimeException refusal) {
            node.close();
            throw refusal;
        }
        return node;
    }

    @Bean
    SettingsRefresher seawallSettingsRefresher(Seawall node, ConfigurableApplicationContext application) {
        return new SettingsRefresher(application, node, !NoOwnNodeCondition.heldIn(application.getBeanFactory()));
    }

    @Bean
    @DependsOn("seawallSettingsRefresher")
    SpringCaches seawallCaches(
            Seawall node,
            ObjectProvider<Transactions> transactions,
            ObjectProvider<CacheCustomizer<?, ?>> customizers,
            ConfigurableListableBeanFactory beans,
            Managers managers) {
        return new SpringCaches(
                node,
                transactions.getIfAvailable(() -> Transactions.NONE),
                managers::cacheFor,
                new Customizations(
                        () -> customizers.stream().map(CacheCustomizer::untyped).toList()),
                beans);
    }

    @Bean
    SmartInitializingSingleton seawallCacheDeclarations(
            ConfigurableListableBeanFactory beans,
            InterceptorInstaller installer,
            Managers managers,
            SpringCaches caches) {
        return () -> {
            managers.readAnnotations();
            installer.declareCaches(beans, caches);
            managers.start();
            installer.declareTagsAndFilters(beans, caches, managers::leavesUnprotected);
            CacheNameCheck.run(caches.node(), caches.declaredNames());
        };
    }

    /** Runners often insert an application's first rows, and evict nothing. */
    @Bean
    ApplicationListener<ApplicationReadyEvent> seawallFilterStarter(InterceptorInstaller installer) {
        return ready -> installer.filters().start();
    }

    @Bean
    ApplicationRunner seawallPreheater(
            Seawall node,
            ConfigurableListableBeanFactory beans,
            ConfigurableEnvironment environment,
            InterceptorInstaller installer,
            ObjectProvider<SpringCaches> caches,
            ObjectProvider<Preheat<?>> preheats) {
        Duration limit = Binder.get(environment)
                .bind("seawall.preheat-timeout", Duration.class)
                .orElse(Duration.ofSeconds(30));
        return arguments -> {
            StartupPreheater preheater = new StartupPreheater(node, installer.preheating());
            caches.ifAvailable(own -> {
                preheats.orderedStream().forEach(each -> add(preheater, own, each));
                preheater.addCachedMethods(own, beans);
            });
            preheater.run(limit);
        };
    }

    private static <K> void add(StartupPreheater preheater, SpringCaches caches, Preheat<K> each) {
        preheater.add(caches, each.cache(), each.keyType(), each.loader(), each.keys());
    }

    @Configuration(proxyBeanMethods = false)
    @Conditional(CacheTypeCondition.class)
    @ConditionalOnMissingBean(CacheAspectSupport.class)
    @EnableCaching
    static class Annotations {}

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.transaction.TransactionExecutionListener")
    static class TransactionSupport {

        @Bean
        @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
        static ThreadTransactions seawallTransactions(BeanFactory beans, ConfigurableEnvironment environment) {
            boolean watching = Binder.get(environment)
                    .bind("seawall.watch-transactions", Boolean.class)
                    .orElse(true);
            return new ThreadTransactions(new Databases(beans, watching), beans);
        }
    }
}
