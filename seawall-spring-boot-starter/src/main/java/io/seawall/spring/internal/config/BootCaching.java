package io.seawall.spring.internal.config;

import java.util.Optional;
import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.core.type.MethodMetadata;

/** Tells which cache manager Spring Boot has chosen, without making it. */
public final class BootCaching {
    /** The name of the manager that Boot or Seawall supplies. */
    public static final String MANAGER = "cacheManager";

    private static final String CONFIGURATION =
            "org\\.springframework\\.boot\\.(?:autoconfigure\\.cache|cache\\.autoconfigure)\\.(\\w+)CacheConfiguration";

    private BootCaching() {}

    /** Returns such as "Redis" or "Simple"; nothing if the application has its own manager, or Boot makes none. */
    public static Optional<String> choice(ConfigurableListableBeanFactory beans) {
        return declaringClass(beans, MANAGER)
                .filter(type -> type.matches(CONFIGURATION))
                .map(type -> type.replaceFirst(CONFIGURATION, "$1"));
    }

    public static boolean choseRedis(ConfigurableListableBeanFactory beans) {
        return choice(beans).filter("Redis"::equals).isPresent();
    }

    /** Returns whether an application that has and configures Jedis got a factory on Lettuce without asking for it. */
    public static boolean mayHaveLeftJedis(ConfigurableListableBeanFactory beans, Environment environment) {
        Binder binder = Binder.get(environment);
        return declaringClass(beans, "redisConnectionFactory")
                        .filter(type -> type.endsWith(".LettuceConnectionConfiguration"))
                        .isPresent()
                && OptionalTypes.named("redis.clients.jedis.Jedis").isPresent()
                && !binder.bind("spring.data.redis.client-type", String.class).isBound()
                && binder.bind("spring.data.redis.jedis", Bindable.mapOf(String.class, String.class))
                        .isBound();
    }

    /** Returns the name of the class whose method makes a bean. */
    public static Optional<String> declaringClass(ConfigurableListableBeanFactory beans, String bean) {
        return beans.containsBeanDefinition(bean)
                        && beans.getBeanDefinition(bean) instanceof AnnotatedBeanDefinition definition
                ? Optional.ofNullable(definition.getFactoryMethodMetadata()).map(MethodMetadata::getDeclaringClassName)
                : Optional.empty();
    }
}
