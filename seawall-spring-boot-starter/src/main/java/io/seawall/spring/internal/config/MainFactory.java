package io.seawall.spring.internal.config;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.BeanCreationException;
import org.springframework.beans.factory.BeanCurrentlyInCreationException;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.SingletonBeanRegistry;
import org.springframework.cache.CacheManager;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** Chooses the connection factory whose Redis the node uses. */
public final class MainFactory {
    private static final String CHOICE = "seawallMainFactory";

    /** Kept as a bean, since a later choice could see more managers than the node's did. */
    private record Choice(Optional<RedisConnectionFactory> factory) {}

    private MainFactory() {}

    /** Returns the only or primary factory. Of several, it prefers one that a cache manager uses. */
    public static Optional<RedisConnectionFactory> in(ListableBeanFactory beans) {
        Optional<RedisConnectionFactory> primary = Optional.ofNullable(
                beans.getBeanProvider(RedisConnectionFactory.class).getIfUnique());
        if (beans.getBeanNamesForType(RedisConnectionFactory.class).length == 1
                || !(beans instanceof SingletonBeanRegistry singletons)) {
            return primary;
        }
        List<RedisConnectionFactory> used = singletons.containsSingleton(CHOICE) ? List.of() : ofManagers(beans);
        // Making a manager may have led here too.
        if (!singletons.containsSingleton(CHOICE)) {
            singletons.registerSingleton(
                    CHOICE,
                    new Choice(primary.filter(used::contains)
                            .or(() -> used.stream().findFirst())
                            .or(() -> primary)));
        }
        return beans.getBean(CHOICE, Choice.class).factory;
    }

    /** Returns the primary manager's first. */
    private static List<RedisConnectionFactory> ofManagers(ListableBeanFactory beans) {
        return Stream.concat(
                        unlessItNeedsTheNode(beans.getBeanProvider(CacheManager.class)::getIfUnique),
                        Stream.of(beans.getBeanNamesForType(CacheManager.class))
                                .flatMap(name -> unlessItNeedsTheNode(() -> beans.getBean(name))))
                .map(manager -> Objects.requireNonNullElse(AopProxyUtils.getSingletonTarget(manager), manager))
                .flatMap(manager -> manager instanceof RedisCacheManager redis
                        ? ConnectionFactories.of(redis).stream()
                        : Stream.empty())
                .toList();
    }

    /** Seawall's own manager does, and so does one that uses a cache while it is made. */
    private static Stream<Object> unlessItNeedsTheNode(Supplier<@Nullable Object> manager) {
        try {
            return Stream.ofNullable(manager.get());
        } catch (BeanCreationException failure) {
            if (failure.contains(BeanCurrentlyInCreationException.class)) {
                return Stream.empty();
            }
            throw failure;
        }
    }
}
