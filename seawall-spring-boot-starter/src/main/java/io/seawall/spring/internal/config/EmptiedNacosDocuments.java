package io.seawall.spring.internal.config;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.ApplicationEvent;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.PropertySource;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;

/**
 * Spring Cloud's refresh replaces property sources and never removes one, so a Nacos document that is deleted or emptied
 * leaves its last properties in the environment. This takes Seawall's out, and leaves the application's alone.
 */
final class EmptiedNacosDocuments {
    private static final Pattern NO_PROPERTY = Pattern.compile("\\uFEFF?\\s*(#.*|---|\\{\\s*})?\\s*");
    private static final Pattern SETTING = Pattern.compile("(?is)seawall\\..+");

    private EmptiedNacosDocuments() {}

    /** Returns whether the document that a {@code NacosConfigRefreshEvent} names is empty and held settings. */
    static boolean dropSettings(ApplicationEvent change, BeanFactory beans, MutablePropertySources sources) {
        // Expressions, because Nacos is no dependency of the starter.
        SpelExpressionParser parser = new SpelExpressionParser();
        StandardEvaluationContext event = new StandardEvaluationContext(change);
        String name = parser.parseExpression("group + '@' + dataId").getValue(event, String.class);
        PropertySource<?> source = name == null ? null : sources.get(name);
        if (!(source instanceof MapPropertySource held)) {
            return false;
        }
        Map<String, Object> others = new LinkedHashMap<>();
        for (String property : held.getPropertyNames()) {
            if (!SETTING.matcher(property).matches()) {
                others.put(property, held.getProperty(property));
            }
        }
        if (others.size() == held.getPropertyNames().length) {
            return false;
        }
        event.setVariable("nacos", beans.getBean("nacosConfigManager"));
        String content = parser.parseExpression(
                        "#nacos.configService.getConfig(dataId, group, #nacos.nacosConfigProperties.timeout)")
                .getValue(event, String.class);
        if (content != null && !content.lines().allMatch(NO_PROPERTY.asMatchPredicate())) {
            return false;
        }
        sources.replace(held.getName(), new MapPropertySource(held.getName(), others));
        return true;
    }
}
