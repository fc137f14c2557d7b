package io.seawall.spring.internal.annotations;

import io.seawall.LoadException;
import io.seawall.spring.internal.caching.Access;
import io.seawall.spring.internal.caching.SpringCache;
import io.seawall.spring.internal.caching.SpringCaches;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheErrorHandler;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.core.KotlinDetector;
import org.springframework.core.MethodClassKey;
import org.springframework.util.ObjectUtils;

/**
 * Stands in for Spring's interceptor. That one reads, calls the method and writes as three unrelated steps, so no
 * {@link Cache} could merge or fence its loads. Calls that involve another kind of cache are left to it.
 */
final class SeawallCacheInterceptor extends CacheInterceptor {
    private final transient Preheating preheating;
    private final transient Map<MethodClassKey, Plan> plans = new ConcurrentHashMap<>();
    private volatile boolean ready;

    /** What holds for every call of a method. */
    private record Plan(List<CacheOperation> annotations, List<CacheOperationMetadata> metadata, ResultShape shape) {
        boolean reads() {
            return annotations.stream().anyMatch(CacheableOperation.class::isInstance);
        }

        boolean evictsEarly() {
            return annotations.stream()
                    .anyMatch(each -> each instanceof CacheEvictOperation evict && evict.isBeforeInvocation());
        }
    }

    SeawallCacheInterceptor(Preheating preheating) {
        this.preheating = preheating;
    }

    @Override
    public void afterSingletonsInstantiated() {
        super.afterSingletonsInstantiated();
        ready = true;
    }

    @Override
    public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        Object target = invocation.getThis();
        if (!ready || target == null || !(invocation instanceof ProxyMethodInvocation repeatable)) {
            return super.invoke(invocation);
        }
        Plan plan = planOf(invocation.getMethod(), AopProxyUtils.ultimateTargetClass(target));
        List<Operation> operations = new ArrayList<>(plan.metadata.size());
        plan.metadata.forEach(metadata -> operations.add(new Evaluation(metadata, invocation.getArguments(), target)));
        SpringCaches caches = ownerOfAll(operations);
        if (caches == null) {
            return super.invoke(invocation);
        }
        if (preheating.passesThrough(operations)) {
            return invocation.proceed();
        }
        try {
            return call(plan, operations, caches, () -> proceed(repeatable));
        } catch (ThrowableWrapper fromMethod) {
            throw fromMethod.getOriginal();
        }
    }

    /** Returns a method's own exception from inside the wrappers that it has travelled in. */
    static Throwable original(Throwable failure) {
        Throwable unwrapped =
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
        if (unwrapped instanceof ThrowableWrapper wrapper) {
            return wrapper.getOriginal();
        }
        return unwrapped instanceof LoadException ? Objects.requireNonNull(unwrapped.getCause()) : unwrapped;
    }

    private @Nullable Object call(
            Plan plan, List<Operation> operations, SpringCaches caches, Supplier<@Nullable Object> method) {
        ResultShape.Kind kind = plan.shape.kind();
        Type type = plan.shape.valueType();
        CacheErrorHandler errors = getErrorHandler();
        Access access = caches.access(kind == ResultShape.Kind.PLAIN || kind == ResultShape.Kind.OPTIONAL);
        return switch (kind) {
            case PLAIN -> {
                CachedCall.Invoker value = keys -> CompletableFuture.completedFuture(method.get());
                yield Access.await(new CachedCall(operations, type, access, errors, value).run());
            }
            case OPTIONAL -> {
                CachedCall.Invoker value =
                        keys -> CompletableFuture.completedFuture(ObjectUtils.unwrapOptional(method.get()));
                yield Optional.ofNullable(Access.await(new CachedCall(operations, type, access, errors, value).run()));
            }
            case FUTURE -> {
                CachedCall call = new CachedCall(operations, type, access, errors, keys -> futureOf(method.get()));
                yield withOriginalFailure(plan.reads() ? call.run() : call.runAtOnce());
            }
            case PUBLISHER -> {
                Supplier<@Nullable Object> publisher = method;
                if (!plan.reads() && !plan.evictsEarly()) {
                    // As in Spring, a method that is sure to run does so when it is called, on its caller's thread.
                    Object returned = method.get();
                    publisher = () -> returned;
                }
                yield ReactiveCalls.apply(
                        Objects.requireNonNull(plan.shape.adapter()),
                        plan.annotations.stream().allMatch(CacheEvictOperation.class::isInstance),
                        publisher,
                        (subscriber, value) ->
                                new CachedCall(operations, type, caches.access(access, subscriber), errors, value));
            }
        };
    }

    private static CompletableFuture<@Nullable Object> futureOf(@Nullable Object stage) {
        return stage == null
                ? CompletableFuture.completedFuture(null)
                : ((CompletionStage<?>) stage).toCompletableFuture().thenApply(same -> same);
    }

    private static CompletableFuture<@Nullable Object> withOriginalFailure(CompletableFuture<@Nullable Object> call) {
        CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
        call.whenComplete((found, failure) -> {
            if (failure == null) {
                result.complete(found);
            } else {
                result.completeExceptionally(original(failure));
            }
        });
        return result;
    }

    private static @Nullable Object proceed(ProxyMethodInvocation invocation) {
        try {
            // A clone, since a background reload runs it after this call has returned.
            return invocation.invocableClone().proceed();
        } catch (Throwable failure) {
            throw new ThrowableWrapper(failure);
        }
    }

    private Plan planOf(Method method, Class<?> targetClass) {
        MethodClassKey key = new MethodClassKey(method, targetClass);
        Plan plan = plans.get(key);
        if (plan == null) {
            Collection<CacheOperation> found = KotlinDetector.isSuspendingFunction(method)
                    ? null
                    : Objects.requireNonNull(getCacheOperationSource()).getCacheOperations(method, targetClass);
            List<CacheOperation> annotations = found == null ? List.of() : List.copyOf(found);
            List<CacheOperationMetadata> metadata = annotations.stream()
                    .map(annotation -> getCacheOperationMetadata(annotation, method, targetClass))
                    .toList();
            plan = new Plan(annotations, metadata, ResultShape.of(method, targetClass));

            plans.put(key, plan);
        }
        return plan;
    }

    private static @Nullable SpringCaches ownerOfAll(List<Operation> operations) {
        SpringCaches owner = null;
        for (Operation operation : operations) {
            for (Cache cache : operation.caches()) {
                if (!(cache instanceof SpringCache own)) {
                    return null;
                }
                owner = own.owner();
            }
        }
        return owner;
    }

    /** Opens the protected parts of Spring's context for one annotation. */
    private final class Evaluation extends CacheOperationContext implements Operation {
        private final CacheOperationMetadata metadata;
        private final Object[] arguments;

        Evaluation(CacheOperationMetadata metadata, Object[] arguments, Object target) {
            super(metadata, arguments, target);
            this.metadata = metadata;
            this.arguments = arguments;
        }

        @Override
        public CacheOperation annotation() {
            return getOperation();
        }

        @Override
        public Collection<? extends Cache> caches() {
            return getCaches();
        }

        @Override
        public boolean applies(@Nullable Object result) {
            return isConditionPassing(result);
        }

        @Override
        public boolean mayApply() {
            return getOperation().getCondition().contains("#result")
                    || new Evaluation(metadata, arguments, getTarget()).applies(null);
        }

        @Override
        public Object key(@Nullable Object result) {
            Object key = generateKey(result);
            if (key == null) {
                throw new IllegalArgumentException("The key is null for " + getOperation()
                        + ". If its expression names a parameter, compile with -parameters");
            }
            return key;
        }

        @Override
        public boolean allowsStoring(@Nullable Object result) {
            return canPutToCache(result);
        }
    }
}
