package io.seawall.spring.internal.annotations;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ResolvableType;
import org.springframework.expression.ParseException;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.BeanReference;
import org.springframework.expression.spel.ast.CompoundExpression;
import org.springframework.expression.spel.ast.ConstructorReference;
import org.springframework.expression.spel.ast.FunctionReference;
import org.springframework.expression.spel.ast.Indexer;
import org.springframework.expression.spel.ast.MethodReference;
import org.springframework.expression.spel.ast.PropertyOrFieldReference;
import org.springframework.expression.spel.ast.TypeReference;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** Tells what the expressions of a caching annotation read, without running them. */
final class Expressions {

    private Expressions() {}

    /** Returns the position of the parameter that is the whole key under Spring's own key generator, or -1. */
    static int keyParameter(CacheOperation annotation, Method method) {
        String key = annotation.getKey().replaceAll("\\s", "");
        if (key.isEmpty()) {
            return annotation.getKeyGenerator().isEmpty() && method.getParameterCount() == 1 ? 0 : -1;
        }
        return positionOf(key.replaceFirst("^\\{(.*)}$", "$1"), method);
    }

    /** Returns the position of the argument that is surely the value of an expression such as {@code #id}, or -1. */
    static int argumentNamedBy(String expression, Method method) {
        int[] positions = IntStream.range(0, method.getParameterCount())
                .filter(position -> variablesOf(method, position).contains(expression))
                .toArray();
        // Some releases of Spring give a suspending function's last argument its continuation too.
        boolean plain =
                expression.matches("#(?!(result|root|this)$)\\w+") && !KotlinDetector.isSuspendingFunction(method);
        return plain && positions.length == 1 ? positions[0] : -1;
    }

    /**
     * Returns the types of a key's parts: the parameters', or that of a path such as {@code #order.id}. For any other
     * key it returns none.
     */
    static List<ResolvableType> keyTypes(CacheOperation annotation, Method method, Class<?> target) {
        String key = annotation.getKey().replaceAll("\\s", "");
        if (key.isEmpty()) {
            int arguments = method.getParameterCount() - (KotlinDetector.isSuspendingFunction(method) ? 1 : 0);
            return IntStream.range(0, annotation.getKeyGenerator().isEmpty() ? arguments : 0)
                    .mapToObj(position -> ResolvableType.forMethodParameter(method, position, target))
                    .toList();
        }
        List<String> path = List.of(key.replaceFirst("^#root\\.", "").split("\\??\\.", -1));
        int position = positionOf(path.get(0), method);
        if (position < 0) {
            return List.of();
        }
        ResolvableType type = ResolvableType.forMethodParameter(method, position, target);
        for (String step : path.subList(1, path.size())) {
            String name = step.replace("()", "");
            Class<?> owner = type.toClass();
            Method getter = ReflectionUtils.findMethod(owner, "get" + StringUtils.capitalize(name));
            getter = getter != null ? getter : ReflectionUtils.findMethod(owner, name);
            if (getter == null) {
                return List.of();
            }
            type = ResolvableType.forType(getter.getGenericReturnType(), type.as(getter.getDeclaringClass()));
        }
        return List.of(type);
    }

    private static int positionOf(String expression, Method method) {
        String bare = expression.replaceFirst("^(?:#root\\.)?args\\[(\\d+)]$", "#p$1");
        return IntStream.range(0, method.getParameterCount())
                .filter(position -> variablesOf(method, position).contains(bare))
                .findFirst()
                .orElse(-1);
    }

    /** Tells whether an expression reads only constants, the first argument and the result. */
    static boolean readsOnlyTheCall(String expression, Method method) {
        if (expression.isBlank()) {
            return true;
        }
        List<String> variables = variablesOf(method, 0);
        variables.add("#result");
        try {
            return readsOnly(new SpelExpressionParser().parseRaw(expression).getAST(), variables, false);
        } catch (ParseException invalid) {
            return false;
        }
    }

    /** @param chained whether the node follows a dot, and so applies to a value and not to the root object */
    private static boolean readsOnly(SpelNode node, List<String> variables, boolean chained) {
        if (node instanceof VariableReference) {
            return variables.contains(node.toStringAST());
        } else if (node instanceof TypeReference
                || node instanceof BeanReference
                || node instanceof FunctionReference
                || node instanceof ConstructorReference) {
            return false;
        } else if (node instanceof PropertyOrFieldReference
                || node instanceof MethodReference
                || node instanceof Indexer) {
            if (!chained) {
                return false;
            }
        }
        return IntStream.range(0, node.getChildCount())
                .allMatch(i -> readsOnly(node.getChild(i), variables, node instanceof CompoundExpression && i > 0));
    }

    static List<String> variablesOf(Method method, int position) {
        List<String> variables = new ArrayList<>(List.of("#p" + position, "#a" + position));
        String[] names = new DefaultParameterNameDiscoverer().getParameterNames(method);
        if (names != null && position < names.length) {
            variables.add("#" + names[position]);
        }
        return variables;
    }
}
