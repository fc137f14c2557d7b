package io.seawall.spring.internal.annotations;

import io.seawall.spring.CacheTags;
import io.seawall.spring.EvictTags;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.expression.BeanFactoryResolver;
import org.springframework.context.expression.MethodBasedEvaluationContext;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.ParameterNameDiscoverer;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.PropertyAccessor;
import org.springframework.expression.spel.support.ReflectivePropertyAccessor;
import org.springframework.util.ClassUtils;

/** What {@link CacheTags} and {@link EvictTags} say on one method. */
final class MethodTags {
    static final Function<@Nullable Object, List<String>> NONE = value -> List.of();

    private final Method method;
    private final Class<?> targetClass;
    private final BeanFactory beans;
    private final List<TagExpression> given;
    private final List<TagExpression> evicted;
    private final @Nullable TagExpression condition;
    private final ParameterNameDiscoverer names = new DefaultParameterNameDiscoverer();

    /** Shared by all calls, as it remembers the getters that it has found. */
    private final List<PropertyAccessor> accessors = List.of(new ReflectivePropertyAccessor());

    /** The {@code #root} of an expression, with the names that Spring gives its own. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    public record Root(Method method, String methodName, Object[] args, Object target, Class<?> targetClass) {}

    private MethodTags(
            Method method,
            Class<?> targetClass,
            BeanFactory beans,
            @Nullable CacheTags tags,
            @Nullable EvictTags evict) {
        this.method = method;
        this.targetClass = targetClass;
        this.beans = beans;
        this.given = tags == null ? List.of() : parse(tags.value(), "@CacheTags", method);
        this.evicted = evict == null ? List.of() : parse(evict.value(), "@EvictTags", method);
        this.condition = evict == null || evict.condition().isBlank()
                ? null
                : new TagExpression(evict.condition(), "@EvictTags", method);
    }

    /** Throws if an expression cannot be right. */
    static MethodTags of(Method method, Class<?> targetClass, BeanFactory beans) {
        return new MethodTags(
                AopUtils.getMostSpecificMethod(method, targetClass),
                targetClass,
                beans,
                find(CacheTags.class, method, targetClass),
                find(EvictTags.class, method, targetClass));
    }

    static boolean areOn(Method method, @Nullable Class<?> targetClass) {
        // Start-up asks this of every method of every bean.
        Method specific = AopUtils.getMostSpecificMethod(method, targetClass);
        return areOn(specific) || (!specific.equals(method) && areOn(method));
    }

    boolean gives() {
        return !given.isEmpty();
    }

    boolean evicts() {
        return !evicted.isEmpty();
    }

    boolean dependOnCaller() {
        return given.stream().anyMatch(TagExpression::usesContext);
    }

    /** Returns what gives one call's value its tags. A load may run on another thread, so what may need this one runs now. */
    Function<@Nullable Object, List<String>> givenBy(Object target, Object[] arguments) {
        if (given.isEmpty()) {
            return NONE;
        }
        List<String> known = new ArrayList<>(0);
        for (TagExpression each : given) {
            if (each.needsCallersThread()) {
                known.addAll(each.tagsIn(contextOf(target, arguments, null)));
            }
        }
        return value -> {
            EvaluationContext context = contextOf(target, arguments, value);
            List<String> tags = new ArrayList<>(known);
            given.stream()
                    .filter(each -> !each.needsCallersThread())
                    .forEach(each -> tags.addAll(each.tagsIn(context)));
            return tags;
        };
    }

    /** Returns null if the method evicts no tags. */
    @Nullable
    TagEviction evictionBy(Object target, Object[] arguments) {
        return evicts() ? new TagEviction(evicted, condition, result -> contextOf(target, arguments, result)) : null;
    }

    private EvaluationContext contextOf(Object target, Object[] arguments, @Nullable Object result) {
        MethodBasedEvaluationContext context =
                new MethodBasedEvaluationContext(
                        new Root(method, method.getName(), arguments, target, targetClass), method, arguments, names) {
                    @Override
                    public @Nullable Object lookupVariable(String name) {
                        return name.equals("result") ? result : super.lookupVariable(name);
                    }
                };
        context.setPropertyAccessors(accessors);
        context.setBeanResolver(new BeanFactoryResolver(beans));
        return context;
    }

    private static boolean areOn(Method method) {
        MergedAnnotations all = MergedAnnotations.from(method, SearchStrategy.TYPE_HIERARCHY);
        return all.isPresent(CacheTags.class) || all.isPresent(EvictTags.class);
    }

    private static List<TagExpression> parse(String[] texts, String annotation, Method method) {
        if (texts.length == 0) {
            throw new IllegalStateException(annotation + " of " + ClassUtils.getQualifiedMethodName(method)
                    + " is empty. Give it an expression");
        }
        return Arrays.stream(texts)
                .map(text -> new TagExpression(text, annotation, method))
                .toList();
    }

    private static <A extends Annotation> @Nullable A find(
            Class<A> type, Method method, @Nullable Class<?> targetClass) {
        A found = AnnotatedElementUtils.findMergedAnnotation(AopUtils.getMostSpecificMethod(method, targetClass), type);
        return found != null ? found : AnnotatedElementUtils.findMergedAnnotation(method, type);
    }
}
