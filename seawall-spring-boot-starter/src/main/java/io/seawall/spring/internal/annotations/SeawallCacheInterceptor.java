package io.seawall.spring.internal.annotations;

import io.seawall.spring.internal.caching.SpringCache;
import io.seawall.spring.internal.caching.SpringCaches;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationInvocationContext;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;
import org.springframework.cache.interceptor.CachePutOperation;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.core.BridgeMethodResolver;
import org.springframework.core.MethodClassKey;
import org.springframework.expression.EvaluationException;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Stands in for Spring's interceptor. That one reads, calls the method and writes as three unrelated steps, so no
 * {@link Cache} could merge or fence its loads. Calls that involve another kind of cache are left to it.
 */
final class SeawallCacheInterceptor extends CacheInterceptor {
    /** As {@code #result}, it makes an expression throw if that needs the result. Spring does not publish it. */
    private static final Object RESULT_UNAVAILABLE = resultUnavailable();

    private final transient Preheating preheating;
    private final transient KeyFilters filters;
    private final transient BeanFactory beans;
    private final transient Map<MethodClassKey, Plan> plans = new ConcurrentHashMap<>();

    /** Kept, because no bean can be asked for while the application stops. */
    private transient volatile @Nullable SpringCaches allCaches;

    private volatile boolean ready;

    /** What holds for every call of a method. */
    private record Plan(
            List<CacheOperation> annotations,
            List<Step> steps,
            ResultShape shape,
            MethodTags tags,
            Method method,
            Class<?> target,
            boolean customizerGivesTags) {
        boolean reads(Predicate<CacheableOperation> test) {
            return annotations.stream().anyMatch(each -> each instanceof CacheableOperation read && test.test(read));
        }
    }

    /** What holds for one of its annotations. */
    private record Step(CacheOperation annotation, CacheOperationMetadata metadata, Shortcuts shortcuts) {}

    SeawallCacheInterceptor(Preheating preheating, KeyFilters filters, BeanFactory beans) {
        this.filters = filters;
        this.beans = beans;
        this.preheating = preheating;
    }

    @Override
    public void afterSingletonsInstantiated() {
        allCaches = beans.getBeanProvider(SpringCaches.class).getIfUnique();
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
        List<Operation> operations = List.of();
        for (int i = 0; i < plan.steps.size(); i++) {
            operations =
                    Lists.with(operations, new Evaluation(plan, plan.steps.get(i), invocation.getArguments(), target));
        }
        SpringCaches caches = ownerOfAll(operations);
        TagEviction tagEviction = plan.tags.evictionBy(target, invocation.getArguments());
        if (tagEviction != null && !plan.shape.isBlocking()) {
            tagEviction.evaluateEarly();
        }
        if (caches == null) {
            return leaveToSpring(invocation, plan, tagEviction);
        }
        if (preheating.passesThrough(operations)) {
            return preheating.returned(invocation.proceed());
        }
        Supplier<@Nullable Object> method = new DetachedInvocation(repeatable);
        if (plan.shape.suspends() && plan.reads(any -> true)) {
            if (needsCallersThread(plan, invocation, caches)) {
                return leaveToSpring(invocation, plan, tagEviction);
            }
            method = Coroutines.inCallersContext(
                    invocation.getArguments(), Objects.requireNonNull(plan.shape.adapter()), method);
        }
        if (plan.tags.gives() && !plan.shape.isBlocking()) {
            // A put is made on the thread that brings the result.
            operations.stream()
                    .filter(each -> each.annotation() instanceof CachePutOperation && each.mayApply())
                    .forEach(Operation::tags);
        }
        return run(new AnnotatedCall(plan.shape, operations, tagEviction, caches, getErrorHandler(), method));
    }

    /** Spring's own code calls this. What it stores must get its tags too. */
    @Override
    protected CacheOperationContext getOperationContext(
            CacheOperation annotation, Method method, Object[] arguments, Object target, Class<?> targetClass) {
        Plan plan = planOf(method, targetClass);
        MethodTags tags = plan.tags;
        if (!(tags.gives() || plan.customizerGivesTags) || annotation instanceof CacheEvictOperation) {
            return super.getOperationContext(annotation, method, arguments, target, targetClass);
        }
        return new CacheOperationContext(
                getCacheOperationMetadata(annotation, method, targetClass), arguments, target) {
            private @Nullable List<Cache> tagging;

            @Override
            protected Collection<? extends Cache> getCaches() {
                if (tagging == null) {
                    tagging = super.getCaches().stream()
                            .map(cache -> TaggingCache.of(cache, tags.givenBy(target, arguments)))
                            .toList();
                }
                return tagging;
            }
        };
    }

    /** A context asks this as it is built. One that is built late, perhaps on another thread, must get its call's caches. */
    @Override
    protected Collection<? extends Cache> getCaches(
            CacheOperationInvocationContext<CacheOperation> context, CacheResolver resolver) {
        List<Cache> known = context instanceof Evaluation.Context own ? own.knownCaches() : null;
        return known != null ? known : super.getCaches(context, resolver);
    }

    private @Nullable Object leaveToSpring(MethodInvocation invocation, Plan plan, @Nullable TagEviction tagEviction)
            throws Throwable {
        SpringCaches caches = allCaches;
        if (tagEviction == null || caches == null) {
            return super.invoke(invocation);
        }
        return run(new AnnotatedCall(plan.shape, List.of(), tagEviction, caches, getErrorHandler(), () -> {
            try {
                return plan.annotations.isEmpty() ? invocation.proceed() : super.invoke(invocation);
            } catch (Throwable failure) {
                throw new ThrowableWrapper(failure);
            }
        }));
    }

    private static @Nullable Object run(AnnotatedCall call) throws Throwable {
        try {
            return call.run();
        } catch (ThrowableWrapper fromMethod) {
            throw fromMethod.getOriginal();
        }
    }

    /**
     * Without {@code sync}, Spring starts a suspending function on its caller's thread, with that thread's user and
     * transaction. Waiting there for another coroutine's load could block the very thread that the load needs.
     */
    private static boolean needsCallersThread(Plan plan, MethodInvocation invocation, SpringCaches caches) {
        if (plan.reads(CacheableOperation::isSync)) {
            return false;
        }
        return caches.access(false).transaction() != null
                || !(Coroutines.isDispatched(invocation.getArguments()) || Waiting.isShared(Thread.currentThread()));
    }

    private Plan planOf(Method method, Class<?> targetClass) {
        MethodClassKey key = new MethodClassKey(method, targetClass);
        Plan plan = plans.get(key);
        if (plan == null) {
            Collection<CacheOperation> found =
                    Objects.requireNonNull(getCacheOperationSource()).getCacheOperations(method, targetClass);
            List<CacheOperation> annotations = found == null ? List.of() : List.copyOf(found);
            List<Step> steps = annotations.stream()
                    .map(annotation -> {
                        CacheOperationMetadata metadata = getCacheOperationMetadata(annotation, method, targetClass);
                        return new Step(annotation, metadata, new Shortcuts(annotation, method, metadata));
                    })
                    .toList();
            plan = new Plan(
                    annotations,
                    steps,
                    ResultShape.of(method, targetClass),
                    MethodTags.of(method, targetClass, beans),
                    BridgeMethodResolver.findBridgedMethod(method),
                    targetClass,
                    customizerGivesTags(annotations));
            plans.put(key, plan);
        }
        return plan;
    }

    private boolean customizerGivesTags(List<CacheOperation> annotations) {
        SpringCaches caches = allCaches;
        List<String> tagged =
                caches == null ? List.of() : caches.customizations().cachesWithTags();
        return annotations.stream()
                .filter(each -> !(each instanceof CacheEvictOperation))
                .flatMap(each -> each.getCacheNames().stream())
                .map(SpringCaches::withoutTtl)
                .anyMatch(tagged::contains);
    }

    private static @Nullable SpringCaches ownerOfAll(List<Operation> operations) {
        SpringCaches owner = null;
        for (int i = 0; i < operations.size(); i++) {
            List<Cache> caches = operations.get(i).caches();
            for (int j = 0; j < caches.size(); j++) {
                SpringCache own = SpringCaches.behind(caches.get(j));
                if (own == null) {
                    return null;
                }
                owner = own.owner();
            }
        }
        return owner;
    }

    private static Object resultUnavailable() {
        Class<?> evaluator = ClassUtils.resolveClassName(
                CacheInterceptor.class.getPackageName() + ".CacheOperationExpressionEvaluator",
                CacheInterceptor.class.getClassLoader());
        Field marker = Objects.requireNonNull(ReflectionUtils.findField(evaluator, "RESULT_UNAVAILABLE"));
        ReflectionUtils.makeAccessible(marker);
        return Objects.requireNonNull(ReflectionUtils.getField(marker, null));
    }

    /** One annotation on one call. It builds Spring's context only for what its {@link Shortcuts} cannot answer. */
    private final class Evaluation implements Operation {
        private final Plan plan;
        private final Step step;
        private final Object[] arguments;
        private final Object target;
        private final List<Cache> caches;
        private @Nullable Context context;
        private @Nullable Function<@Nullable Object, List<String>> tags;

        Evaluation(Plan plan, Step step, Object[] arguments, Object target) {
            this.plan = plan;
            this.step = step;
            this.arguments = arguments;
            this.target = target;
            List<Cache> known = step.shortcuts.caches();
            this.caches = known != null ? known : List.copyOf(context().getCaches());
        }

        @Override
        public CacheOperation annotation() {
            return step.annotation;
        }

        @Override
        public List<Cache> caches() {
            return caches;
        }

        @Override
        public boolean applies(@Nullable Object result) {
            return !step.shortcuts.isConditional() || context().isConditionPassing(result);
        }

        @Override
        public boolean mayApply() {
            try {
                // In a context of its own, since a context keeps its first answer.
                return !step.shortcuts.isConditional() || new Context().isConditionPassing(RESULT_UNAVAILABLE);
            } catch (EvaluationException tooEarly) {
                return true;
            }
        }

        @Override
        public Object key(@Nullable Object result) {
            Shortcuts.Key shortcut = step.shortcuts.key();
            Object key = shortcut != null
                    ? shortcut.of(target, arguments)
                    : context().generateKey(result);
            if (key == null) {
                throw new IllegalArgumentException("The key is null for " + step.annotation
                        + ". If its expression names a parameter, compile with -parameters");
            }
            return key;
        }

        @Override
        public boolean allowsStoring(@Nullable Object result) {
            return context().canPutToCache(result);
        }

        @Override
        public Function<@Nullable Object, List<String>> tags() {
            if (tags != null) {
                return tags;
            }
            if (plan.tags.gives()) {
                // A resolver's caches are not known at start-up.
                caches.forEach(cache ->
                        Objects.requireNonNull(SpringCaches.behind(cache)).declareTags());
            }
            tags = plan.tags.givenBy(target, arguments);
            return tags;
        }

        @Override
        public KeyFilters.@Nullable Use filterOf(SpringCache cache) {
            return filters.useBy(plan.method, plan.target, step.annotation, cache);
        }

        private Context context() {
            Context own = context;
            if (own == null) {
                own = new Context();
                context = own;
            }
            return own;
        }

        /** Opens the protected parts of Spring's context. */
        private final class Context extends CacheOperationContext {
            Context() {
                super(step.metadata, arguments, target);
            }

            /** Spring's constructor calls for these. They are null if this context is the one that resolves them. */
            @Nullable
            List<Cache> knownCaches() {
                return caches;
            }

            @Override
            protected Collection<? extends Cache> getCaches() {
                return super.getCaches();
            }

            @Override
            protected boolean isConditionPassing(@Nullable Object result) {
                return super.isConditionPassing(result);
            }

            @Override
            protected @Nullable Object generateKey(@Nullable Object result) {
                return super.generateKey(result);
            }

            @Override
            protected boolean canPutToCache(@Nullable Object result) {
                return super.canPutToCache(result);
            }
        }
    }
}
