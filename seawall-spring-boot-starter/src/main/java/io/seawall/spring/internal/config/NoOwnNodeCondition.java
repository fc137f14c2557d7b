package io.seawall.spring.internal.config;

import io.seawall.Seawall;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.ConfigurationCondition;
import org.springframework.core.ResolvableType;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Holds unless the application builds a node of its own. A bean that takes a node only decorates that one. */
public final class NoOwnNodeCondition implements ConfigurationCondition {

    /** Returns whether this condition has held, so that the starter has built the node. */
    public static boolean heldIn(ConfigurableListableBeanFactory beans) {
        return BootCaching.declaringClass(beans, "seawall")
                .filter("io.seawall.spring.SeawallAutoConfiguration"::equals)
                .isPresent();
    }

    @Override
    public ConfigurationPhase getConfigurationPhase() {
        return ConfigurationPhase.REGISTER_BEAN;
    }

    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
        ConfigurableListableBeanFactory beans = Objects.requireNonNull(context.getBeanFactory());
        return Stream.of(beans.getBeanNamesForType(Seawall.class, true, false))
                .allMatch(name -> takesANode(beans, BeanFactoryUtils.transformedBeanName(name)));
    }

    private static boolean takesANode(ConfigurableListableBeanFactory beans, String name) {
        if (!beans.containsBeanDefinition(name)
                || !(beans.getMergedBeanDefinition(name) instanceof RootBeanDefinition definition)) {
            return false;
        }
        Method method = definition.getResolvedFactoryMethod();
        Stream<Executable> makers = method != null
                ? Stream.of(method)
                : Stream.of(definition.getResolvableType().toClass().getDeclaredConstructors());
        // A supplier makes the bean without any of the constructors.
        return definition.getInstanceSupplier() == null
                && makers.flatMap(maker -> Stream.of(maker.getGenericParameterTypes()))
                        .map(ResolvableType::forType)
                        .anyMatch(type -> type.toClass() == Seawall.class
                                || type.getGeneric(0).toClass() == Seawall.class);
    }
}
