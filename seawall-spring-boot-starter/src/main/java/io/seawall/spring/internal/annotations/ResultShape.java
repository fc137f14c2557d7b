package io.seawall.spring.internal.annotations;

import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.GenericTypeResolver;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/**
 * How a method hands over its value, and the type of the value that is cached.
 *
 * @param adapter null unless the kind is {@code PUBLISHER}
 */
record ResultShape(Kind kind, Type valueType, @Nullable ReactiveAdapter adapter) {

    enum Kind {
        PLAIN,
        OPTIONAL,
        FUTURE,
        /** A {@code Mono}, a {@code Flux} (cached as a list), or their like. */
        PUBLISHER
    }

    static ResultShape of(Method method, Class<?> targetClass) {
        Method specific = AopUtils.getMostSpecificMethod(method, targetClass);
        ResolvableType returned =
                ResolvableType.forType(GenericTypeResolver.resolveType(specific.getGenericReturnType(), targetClass));
        Class<?> raw = returned.toClass();
        if (raw == Optional.class) {
            return new ResultShape(Kind.OPTIONAL, typeOf(returned.getGeneric()), null);
        }
        if (raw == CompletableFuture.class || raw == CompletionStage.class) {
            return new ResultShape(Kind.FUTURE, typeOf(returned.getGeneric()), null);
        }
        ReactiveAdapter adapter = raw == Object.class
                ? null
                : ReactiveAdapterRegistry.getSharedInstance().getAdapter(raw);
        if (adapter == null) {
            return new ResultShape(Kind.PLAIN, typeOf(returned), null);
        }
        ResolvableType element = ResolvableType.forType(typeOf(returned.getGeneric()));
        ResolvableType value =
                adapter.isMultiValue() ? ResolvableType.forClassWithGenerics(List.class, element) : element;
        return new ResultShape(Kind.PUBLISHER, value.getType(), adapter);
    }

    private static Type typeOf(ResolvableType type) {
        Class<?> raw = ClassUtils.resolvePrimitiveIfNecessary(type.toClass());
        if (raw == Void.class || raw == Object.class) {
            return Object.class;
        }
        return type.hasGenerics() || type.isArray() ? type.getType() : raw;
    }
}
