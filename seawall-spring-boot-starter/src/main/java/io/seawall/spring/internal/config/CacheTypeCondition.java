package io.seawall.spring.internal.config;

import java.util.Locale;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Holds unless {@code spring.cache.type} asks for a cache other than Redis, or for none. */
public final class CacheTypeCondition implements Condition {

    /** Returns the type in lower case; empty if it is not set. */
    public static String typeIn(Environment environment) {
        return environment.getProperty("spring.cache.type", "").strip().toLowerCase(Locale.ROOT);
    }

    public static boolean holdsIn(Environment environment) {
        String type = typeIn(environment);
        return type.isEmpty() || type.equals("redis");
    }

    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
        return holdsIn(context.getEnvironment());
    }
}
