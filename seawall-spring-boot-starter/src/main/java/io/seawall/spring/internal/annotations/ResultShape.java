package io.seawall.spring.internal.annotations;

import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.GenericTypeResolver;
import org.springframework.core.KotlinDetector;
import org.springframework.core.MethodParameter;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.core.SpringProperties;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * How a method hands over its value, and the type of the value that is cached.
 *
 * @param adapter null unless the kind is {@code PUBLISHER}
 * @param suspends whether it is a suspending function of Kotlin
 */
record ResultShape(Kind kind, Type valueType, @Nullable ReactiveAdapter adapter, boolean suspends) {
    private static final boolean IGNORES_PUBLISHERS = SpringProperties.getFlag("spring.cache.reactivestreams.ignore");

    enum Kind {
        PLAIN,
        OPTIONAL,
        FUTURE,
        /** A {@code Mono}, a {@code Flux} (cached as a list), or their like. */
        PUBLISHER
    }

    static ResultShape of(Method method, Class<?> targetClass) {
        Method specific = AopUtils.getMostSpecificMethod(method, targetClass);
        if (KotlinDetector.isSuspendingFunction(specific)) {
            return ofSuspending(specific, targetClass);
        }
        ResolvableType returned =
                ResolvableType.forType(GenericTypeResolver.resolveType(specific.getGenericReturnType(), targetClass));
        Class<?> raw = returned.toClass();
        if (raw == Optional.class) {
            return new ResultShape(Kind.OPTIONAL, typeOf(returned.getGeneric()), null, false);
        }
        if (raw == CompletableFuture.class || raw == CompletionStage.class) {
            return new ResultShape(Kind.FUTURE, typeOf(returned.getGeneric()), null, false);
        }
        ReactiveAdapter adapter = adapterOf(raw);
        if (adapter == null) {
            // A put stores the value of any other future, not the future.
            return new ResultShape(
                    Kind.PLAIN, Future.class.isAssignableFrom(raw) ? Object.class : typeOf(returned), null, false);
        }
        ResolvableType element = ResolvableType.forType(typeOf(returned.getGeneric()));
        ResolvableType value =
                adapter.isMultiValue() ? ResolvableType.forClassWithGenerics(List.class, element) : element;
        return new ResultShape(Kind.PUBLISHER, value.getType(), adapter, false);
    }

    /** Returns null for a class that is no publisher. */
    static @Nullable ReactiveAdapter adapterOf(Class<?> type) {
        return IGNORES_PUBLISHERS || type == Object.class
                ? null
                : ReactiveAdapterRegistry.getSharedInstance().getAdapter(type);
    }

    /** Returns whether the caller waits for the value. */
    boolean isBlocking() {
        return kind == Kind.PLAIN || kind == Kind.OPTIONAL;
    }

    /** A proxy hands its interceptors a {@code Mono} of what such a function returns, or a {@code Flux} of its flow. */
    private static ResultShape ofSuspending(Method function, Class<?> targetClass) {
        ResolvableType returned = ResolvableType.forType(GenericTypeResolver.resolveType(
                new MethodParameter(function, -1).getGenericParameterType(), targetClass));
        ReactiveAdapter inner = adapterOf(returned.toClass());
        boolean many = inner != null && inner.isMultiValue();
        Type value = many
                ? ResolvableType.forClassWithGenerics(List.class, ResolvableType.forType(typeOf(returned.getGeneric())))
                        .getType()
                : typeOf(returned.toClass() == Mono.class ? returned.getGeneric() : returned);
        return new ResultShape(
                Kind.PUBLISHER,
                value,
                ReactiveAdapterRegistry.getSharedInstance().getAdapter(many ? Flux.class : Mono.class),
                true);
    }

    private static Type typeOf(ResolvableType type) {
        Class<?> raw = ClassUtils.resolvePrimitiveIfNecessary(type.toClass());
        if (raw == Void.class || raw == Object.class) {
            return Object.class;
        }
        return type.hasGenerics() || type.isArray() ? type.getType() : raw;
    }
}
