package io.seawall.spring.internal.managers;

import io.seawall.spring.internal.caching.SpringCaches;
import io.seawall.spring.internal.config.BootCaching;
import io.seawall.spring.internal.config.CacheTypeCondition;
import io.seawall.spring.internal.config.OptionalTypes;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.cache.CacheManager;
import org.springframework.core.env.ConfigurableEnvironment;

/**
 * Supplies {@link SeawallCacheManager} where the application has chosen no cache. It runs after Boot has made its choice,
 * so that Boot creates every other bean that it would have.
 */
public final class DefaultManager implements BeanFactoryPostProcessor {
    private static final List<String> CAFFEINE_BEANS = Stream.of("Caffeine", "CaffeineSpec", "CacheLoader")
            .map("com.github.benmanes.caffeine.cache."::concat)
            .toList();
    private static final List<String> CUSTOMIZERS = List.of(
            "org.springframework.boot.autoconfigure.cache.CacheManagerCustomizer",
            "org.springframework.boot.cache.autoconfigure.CacheManagerCustomizer");

    private final ConfigurableEnvironment environment;
    private final Class<?> cachingSwitch;

    /** Takes the configuration with which the starter turns caching on, if the application has not. */
    public DefaultManager(ConfigurableEnvironment environment, Class<?> cachingSwitch) {
        this.environment = environment;
        this.cachingSwitch = cachingSwitch;
    }

    /** Returns whether the annotations' manager is Boot's Redis one or Seawall's, and so takes Boot's cache properties. */
    public static boolean followsBootsProperties(ConfigurableListableBeanFactory beans) {
        return BootCaching.choseRedis(beans)
                || beans.getBeanNamesForType(SeawallCacheManager.class, true, false).length > 0;
    }

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        if (!CacheTypeCondition.holdsIn(environment) || !(beans instanceof BeanDefinitionRegistry registry)) {
            return;
        }
        Optional<String> boots = BootCaching.choice(beans);
        if (boots.isPresent() ? isChosen(boots.get(), beans) : hasManager(beans)) {
            return;
        }
        if (boots.isPresent()) {
            registry.removeBeanDefinition(BootCaching.MANAGER);
        }
        registry.registerBeanDefinition(
                beans.containsBean(BootCaching.MANAGER) ? "seawallCacheManager" : BootCaching.MANAGER,
                new RootBeanDefinition(
                        SeawallCacheManager.class,
                        () -> new SeawallCacheManager(beans.getBean(SpringCaches.class), beans, environment)));
    }

    /** Boot falls back on Caffeine merely because the starter brings it. */
    private boolean isChosen(String kind, ConfigurableListableBeanFactory beans) {
        boolean cachedBefore = beans.getBeanNamesForType(cachingSwitch, true, false).length == 0;
        return switch (kind) {
            case "Redis" -> true;
            case "Simple" -> false;
            case "Caffeine" ->
                cachedBefore
                        && (environment.containsProperty("spring.cache.caffeine.spec")
                                || hasAny(beans, CAFFEINE_BEANS)
                                || hasAny(beans, CUSTOMIZERS));
            default -> cachedBefore;
        };
    }

    private static boolean hasManager(ConfigurableListableBeanFactory beans) {
        return hasAny(beans, List.of(CacheManager.class.getName()));
    }

    private static boolean hasAny(ConfigurableListableBeanFactory beans, List<String> types) {
        return types.stream()
                .anyMatch(type -> !OptionalTypes.beanNames(beans, type).isEmpty());
    }
}
