package io.seawall.spring.internal.annotations;

import io.seawall.spring.internal.caching.Loading;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.ReactiveAdapter;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/** Runs a {@link CachedCall} for each subscriber of a {@code Mono} or a {@code Flux}, without blocking. */
final class ReactiveCalls {
    private ReactiveCalls() {}

    /**
     * Returns the method's result with its annotations applied.
     *
     * @param evictsOnly whether no value is cached, so that elements can pass as they come
     */
    static Object apply(
            ReactiveAdapter adapter,
            boolean evictsOnly,
            Supplier<@Nullable Object> method,
            BiFunction<ContextView, CachedCall.Invoker, CachedCall> calls) {
        Publisher<Object> source = Flux.defer(() -> adapter.toPublisher(method.get()));
        Flux<Object> result = Flux.deferContextual(context -> {
            Mono<?> value = adapter.isMultiValue()
                    ? Flux.from(source).collectList()
                    : Flux.from(source).singleOrEmpty();
            CachedCall call = calls.apply(
                    context,
                    keys -> value.contextWrite(inner -> keys == null ? inner : inner.put(Loading.class, keys))
                            .contextWrite(context)
                            .cast(Object.class)
                            .toFuture());
            if (evictsOnly && adapter.isMultiValue()) {
                return await(call::evictEarly)
                        .thenMany(source)
                        .concatWith(await(() -> call.finish(null)).then(Mono.empty()))
                        // A subscriber that leaves early may already have caused the writes.
                        .doOnCancel(() -> call.finish(null));
            }
            Mono<Object> found = await(call::run);
            return adapter.isMultiValue() ? found.flatMapIterable(list -> (List<?>) list) : found;
        });
        return adapter.fromPublisher(result.onErrorMap(SeawallCacheInterceptor::original));
    }

    /** Cancelling does not stop the work: other callers may be waiting for the same load. */
    private static Mono<Object> await(Supplier<CompletableFuture<?>> work) {
        return Mono.fromFuture(work, true);
    }
}
