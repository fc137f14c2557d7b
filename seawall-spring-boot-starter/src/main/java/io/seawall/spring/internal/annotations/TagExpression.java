package io.seawall.spring.internal.annotations;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.EvaluationException;
import org.springframework.expression.ParseException;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.BeanReference;
import org.springframework.expression.spel.ast.CompoundExpression;
import org.springframework.expression.spel.ast.InlineMap;
import org.springframework.expression.spel.ast.Projection;
import org.springframework.expression.spel.ast.PropertyOrFieldReference;
import org.springframework.expression.spel.ast.Selection;
import org.springframework.expression.spel.ast.TypeReference;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.util.ClassUtils;
import org.springframework.util.ObjectUtils;

/** One expression of a tag annotation. A misspelt name is refused early, since SpEL would take it for null. */
final class TagExpression {
    private static final Set<String> ROOT_PROPERTIES = Set.of("method", "methodName", "args", "target", "targetClass");

    private final String description;
    private final SpelExpression expression;
    private boolean usesResult;
    private boolean usesContext;

    TagExpression(String text, String annotation, Method method) {
        this.description =
                "The expression \"" + text + "\" in " + annotation + " of " + ClassUtils.getQualifiedMethodName(method);
        try {
            this.expression = new SpelExpressionParser().parseRaw(text);
        } catch (ParseException | IllegalArgumentException | IllegalStateException invalid) {
            throw new IllegalStateException(
                    description + " is not valid SpEL. Put fixed text in single quotes", invalid);
        }
        Set<String> variables = new TreeSet<>(List.of("#result", "#root", "#this"));
        for (int position = 0; position < method.getParameterCount(); position++) {
            variables.addAll(Expressions.variablesOf(method, position));
        }
        inspect(expression.getAST(), variables, true);
    }

    boolean usesResult() {
        return usesResult;
    }

    /** Returns whether it calls a bean or a class, which may read the caller's thread-locals. */
    boolean usesContext() {
        return usesContext;
    }

    /** Returns whether it may read the caller's thread-locals, and can be evaluated before the method. */
    boolean needsCallersThread() {
        return usesContext && !usesResult;
    }

    List<String> tagsIn(EvaluationContext context) {
        List<String> tags = new ArrayList<>();
        try {
            collect(expression.getValue(context), tags);
        } catch (EvaluationException failure) {
            throwUnlessResultIsNull(failure, context);
        }
        return tags;
    }

    /** A condition that needs a result and has none holds, since an eviction too many is the smaller harm. */
    boolean holdsIn(EvaluationContext context) {
        try {
            return Boolean.TRUE.equals(expression.getValue(context, Boolean.class));
        } catch (EvaluationException failure) {
            throwUnlessResultIsNull(failure, context);
            return true;
        }
    }

    private void throwUnlessResultIsNull(EvaluationException failure, EvaluationContext context) {
        if (!usesResult || context.lookupVariable("result") != null) {
            throw new IllegalStateException(description + " failed: " + failure.getMessage(), failure);
        }
    }

    private void collect(@Nullable Object given, List<String> tags) {
        Object value = ObjectUtils.unwrapOptional(given);
        if (value instanceof Iterable<?> all) {
            all.forEach(each -> collect(each, tags));
        } else if (ObjectUtils.isArray(value)) {
            collect(Arrays.asList(ObjectUtils.toObjectArray(value)), tags);
        } else if (value != null) {
            String tag = value.toString();
            if (!(value instanceof String)
                    && (value instanceof Map || tag.startsWith(value.getClass().getName() + '@'))) {
                throw new IllegalStateException(
                        description + " gave a " + value.getClass().getName()
                                + ", which is no tag. Give a text such as 'product:' + #id, or a collection of them");
            }
            if (!tag.isBlank()) {
                tags.add(tag);
            }
        }
    }

    /** @param onRoot whether a bare name here is a property of the root object, and not of a value */
    private void inspect(SpelNode node, Set<String> variables, boolean onRoot) {
        usesContext |= node instanceof BeanReference || node instanceof TypeReference;
        if (node instanceof VariableReference) {
            String name = node.toStringAST();
            usesResult |= name.equals("#result");
            if (!variables.contains(name)) {
                throw new IllegalStateException(description + " uses " + name + ", but there are only " + variables
                        + ". To use the names of parameters, compile with -parameters");
            }
        } else if (onRoot
                && node instanceof PropertyOrFieldReference property
                && !ROOT_PROPERTIES.contains(property.getName())) {
            throw new IllegalStateException(description + " uses the bare name " + property.getName()
                    + ". Put fixed text in single quotes, and # before a parameter");
        }
        boolean ofValues = node instanceof Projection || node instanceof Selection || node instanceof InlineMap;
        for (int i = 0; i < node.getChildCount(); i++) {
            inspect(node.getChild(i), variables, onRoot && !ofValues && !(node instanceof CompoundExpression && i > 0));
        }
    }
}
