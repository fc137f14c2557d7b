package io.seawall.spring.internal.annotations;

import io.seawall.spring.internal.caching.Access;
import io.seawall.spring.internal.caching.MethodFailures;
import io.seawall.spring.internal.caching.SpringCaches;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheErrorHandler;
import org.springframework.cache.interceptor.CachePutOperation;
import org.springframework.core.ReactiveAdapter;
import org.springframework.util.ObjectUtils;

/**
 * One call of an annotated method, in Spring's order: early evictions, the cached value or the method, puts, late
 * evictions. As in Spring, the declared type decides how a cache is read, and the returned object when it is changed.
 */
final class AnnotatedCall {
    private final ResultShape shape;
    private final List<Operation> operations;
    private final @Nullable TagEviction tagEviction;
    private final CacheErrorHandler errors;
    private final Supplier<@Nullable Object> method;
    private final Access access;

    AnnotatedCall(
            ResultShape shape,
            List<Operation> operations,
            @Nullable TagEviction tagEviction,
            SpringCaches caches,
            CacheErrorHandler errors,
            Supplier<@Nullable Object> method) {
        this.shape = shape;
        this.operations = operations;
        this.tagEviction = tagEviction;
        this.errors = errors;
        this.method = method;
        this.access = caches.access(shape.isBlocking());
    }

    @Nullable
    Object run() {
        if (shape.isBlocking() && tagEviction == null && Changes.onlyRead(operations)) {
            List<Lookup> lookups = lookups();
            return lookups.isEmpty() ? method.get() : readBlocking(lookups, false);
        }
        Changes changes = new Changes(operations, tagEviction, shape.valueType(), errors, access);
        waitFor(changes.evictEarly());
        List<Lookup> lookups = lookups();
        if (lookups.isEmpty()) {
            return finish(changes, method.get());
        }
        boolean mustInvoke = mayPut();
        return switch (shape.kind()) {
            case PLAIN, OPTIONAL -> finish(changes, readBlocking(lookups, mustInvoke));
            case FUTURE -> readFuture(changes, lookups, mustInvoke);
            case PUBLISHER ->
                new ReactiveCall(Objects.requireNonNull(shape.adapter()), operations, shape.valueType(), changes)
                        .read(lookups, mustInvoke, method);
        };
    }

    private List<Lookup> lookups() {
        return Lookup.allOf(operations, shape.valueType(), errors);
    }

    private boolean mayPut() {
        for (Operation operation : operations) {
            if (operation.annotation() instanceof CachePutOperation && operation.mayApply()) {
                return true;
            }
        }
        return false;
    }

    private @Nullable Object readBlocking(List<Lookup> lookups, boolean mustInvoke) {
        boolean optional = shape.kind() == ResultShape.Kind.OPTIONAL;
        CachedRead.Invoker invoker = keys ->
                CompletableFuture.completedFuture(optional ? ObjectUtils.unwrapOptional(method.get()) : method.get());
        Object value = Access.await(new CachedRead(lookups, mustInvoke, access, invoker).value());
        return optional ? Optional.ofNullable(value) : value;
    }

    private CompletableFuture<@Nullable Object> readFuture(Changes changes, List<Lookup> lookups, boolean mustInvoke) {
        CachedRead read = new CachedRead(
                lookups, mustInvoke, access, keys -> MethodFailures.mark((CompletionStage<?>) method.get()));
        return changes.evictedEarly()
                .thenCompose(evicted -> read.value())
                .thenCompose(value -> changes.finish(value, value).thenApply(done -> value))
                .exceptionallyCompose(failure -> CompletableFuture.failedFuture(MethodFailures.original(failure)));
    }

    /** Makes the changes when the returned object has its value, and returns what the caller gets. */
    private @Nullable Object finish(Changes changes, @Nullable Object returned) {
        if (returned instanceof CompletionStage<?> stage) {
            return stage.thenCompose(
                    value -> Waiting.ifAllowed(changes.finish(value, value)).thenApply(done -> value));
        }
        ReactiveAdapter adapter = returned == null ? null : ResultShape.adapterOf(returned.getClass());
        if (returned != null && adapter != null) {
            return new ReactiveCall(adapter, operations, shape.valueType(), changes).change(returned);
        }
        // Spring unwraps an Optional for a put, and not for an eviction.
        waitFor(changes.finish(ObjectUtils.unwrapOptional(returned), returned));
        return returned;
    }

    private void waitFor(CompletableFuture<?> changed) {
        if (shape.isBlocking() || Waiting.ifAllowed(changed).isDone()) {
            Access.await(changed);
        }
    }
}
