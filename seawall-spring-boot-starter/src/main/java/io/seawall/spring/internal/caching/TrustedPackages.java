package io.seawall.spring.internal.caching;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.core.env.Environment;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/** Finds the packages whose classes a stored value may name: the application's own, and those that it lists. */
public final class TrustedPackages {
    private static final String SETTING = "seawall.trusted-packages";

    /** An application may scan one of these, but most libraries are below them too. */
    private static final Set<String> TOO_WIDE = Set.of("", "com", "org", "net", "io", "cn");

    private TrustedPackages() {}

    public static Set<String> of(BeanFactory beans) {
        Environment environment = beans.containsBean(ConfigurableApplicationContext.ENVIRONMENT_BEAN_NAME)
                ? beans.getBean(ConfigurableApplicationContext.ENVIRONMENT_BEAN_NAME, Environment.class)
                : new StandardEnvironment();
        Set<String> packages = new TreeSet<>();
        if (AutoConfigurationPackages.has(beans)) {
            packages.addAll(AutoConfigurationPackages.get(beans));
        }
        if (beans instanceof ConfigurableListableBeanFactory factory) {
            for (String name : factory.getBeanDefinitionNames()) {
                if (factory.getBeanDefinition(name) instanceof AnnotatedBeanDefinition bean
                        && bean.getFactoryMethodMetadata() == null) {
                    packages.addAll(shownBy(bean.getMetadata(), environment));
                }
            }
        }
        packages.removeAll(TOO_WIDE);
        Binder.get(environment).bind(SETTING, Bindable.listOf(String.class)).ifBound(packages::addAll);
        return packages;
    }

    private static List<String> shownBy(AnnotationMetadata bean, Environment environment) {
        List<String> packages = new ArrayList<>();
        boolean main = bean.isAnnotated(SpringBootConfiguration.class.getName());
        if (main || cachesValues(bean)) {
            packages.add(ClassUtils.getPackageName(bean.getClassName()));
        }
        Map<String, ?> scan = main ? bean.getAnnotationAttributes(ComponentScan.class.getName(), true) : null;
        if (scan != null && scan.get("basePackages") instanceof String[] names) {
            for (String name : names) {
                packages.addAll(
                        List.of(StringUtils.tokenizeToStringArray(environment.resolvePlaceholders(name), ",; \t\n")));
            }
            // Here, so that "com.*" is seen to be too wide.
            packages.replaceAll(name -> name.replaceFirst("\\.\\*+$", ""));
        }
        if (scan != null && scan.get("basePackageClasses") instanceof String[] classes) {
            Stream.of(classes).map(ClassUtils::getPackageName).forEach(packages::add);
        }
        return packages;
    }

    private static boolean cachesValues(AnnotationMetadata bean) {
        return Stream.of(EnableCaching.class, Cacheable.class, CachePut.class, Caching.class)
                .map(Class::getName)
                .anyMatch(annotation -> bean.isAnnotated(annotation) || bean.hasAnnotatedMethods(annotation));
    }
}
