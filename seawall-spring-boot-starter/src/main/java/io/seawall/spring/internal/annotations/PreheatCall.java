package io.seawall.spring.internal.annotations;

import io.seawall.admin.PreheatDeclinedException;
import io.seawall.spring.internal.caching.LoadedCache;
import io.seawall.spring.internal.caching.SpringCache;
import io.seawall.spring.internal.caching.SpringCaches;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import reactor.core.publisher.Flux;

/**
 * One load of one entry by a loader that may call the entry's own {@code @Cacheable} method. If it does, the value is
 * taken where the cache would take it, before outer aspects change it or replace a failure with a fallback.
 */
final class PreheatCall {
    private final SpringCache cache;
    private final String key;
    private final CompletableFuture<@Nullable Object> ofMethod = new CompletableFuture<>();
    private @Nullable Operation through;
    private boolean ruledOut;

    PreheatCall(SpringCache cache, String key) {
        this.cache = cache;
        this.key = key;
    }

    /** Tells whether a method's call is for this entry. If its condition says no, the method does not run. */
    boolean claims(List<Operation> operations) {
        boolean named = false;
        for (Operation operation : operations) {
            if (operation.annotation() instanceof CacheableOperation && namesTheEntry(operation)) {
                if (operation.applies(null)) {
                    through = operation;
                    return true;
                }
                named = true;
            }
        }
        if (named) {
            ruledOut = true;
            throw conditionFails();
        }
        return false;
    }

    /** Notes what the method returned, and gives what to pass on to its caller. */
    @Nullable
    Object returned(@Nullable Object result) {
        ReactiveAdapter adapter = adapterOf(result);
        if (result instanceof CompletionStage<?> stage) {
            return stage.thenApply(value -> {
                keep(value);
                return value;
            });
        } else if (adapter != null) {
            return adapter.fromPublisher(Flux.from(adapter.toPublisher(result))
                    .collectList()
                    .doOnNext(all -> keep(adapter.isMultiValue() ? all : all.isEmpty() ? null : all.get(0)))
                    .flatMapIterable(all -> all));
        }
        keep(result instanceof Optional<?> optional ? optional.orElse(null) : result);
        return result;
    }

    /** Waits for what the loader returned, and gives the value to store. */
    LoadedCache.Tagged value(
            @Nullable Object ofLoader,
            boolean mustBeOfMethod,
            Function<@Nullable Object, List<String>> tagsWithoutMethod)
            throws Exception {
        Object loaded = await(ofLoader);
        if (ruledOut) {
            throw conditionFails();
        } else if (through == null && !mustBeOfMethod) {
            return new LoadedCache.Tagged(loaded, tagsWithoutMethod.apply(loaded));
        } else if (through == null || !ofMethod.isDone()) {
            throw new PreheatDeclinedException("The answer did not come from the cached method for this key", null);
        }
        Object value = ofMethod.join();
        if (!through.allowsStoring(value)) {
            throw new PreheatDeclinedException("The method's \"unless\" rules out caching its result", null);
        }
        return new LoadedCache.Tagged(value, through.tags().apply(value));
    }

    private void keep(@Nullable Object value) {
        ofMethod.complete(value == null ? null : cache.copyOf(value));
    }

    private boolean namesTheEntry(Operation operation) {
        try {
            return operation.caches().stream()
                    .map(SpringCaches::behind)
                    .anyMatch(other -> other != null
                            && other.getName().equals(cache.getName())
                            && key.equals(other.textOf(operation.key(null))));
        } catch (RuntimeException noKey) {
            // The condition may be what guards the key expression. If not, the call itself reports this.
            return false;
        }
    }

    private static PreheatDeclinedException conditionFails() {
        return new PreheatDeclinedException("The method's \"condition\" rules out caching this key", null);
    }

    private static @Nullable Object await(@Nullable Object result) throws Exception {
        if (result instanceof Optional<?> optional) {
            return optional.orElse(null);
        }
        if (result instanceof CompletionStage<?> stage) {
            return stage.toCompletableFuture().get();
        }
        ReactiveAdapter adapter = adapterOf(result);
        if (adapter == null) {
            return result;
        }
        Flux<Object> elements = Flux.from(adapter.toPublisher(result));
        return adapter.isMultiValue() ? elements.collectList().block() : elements.blockLast();
    }

    private static @Nullable ReactiveAdapter adapterOf(@Nullable Object result) {
        return result == null
                ? null
                : ReactiveAdapterRegistry.getSharedInstance().getAdapter(result.getClass());
    }
}
