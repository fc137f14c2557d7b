package io.seawall.spring.internal.annotations;

import io.seawall.Loader;
import io.seawall.SeawallException;
import io.seawall.spring.internal.caching.SpringCache;
import io.seawall.spring.internal.caching.SpringCaches;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import reactor.core.publisher.Flux;

/** Lets a {@code @Cacheable} method be its own cache's loader: that call goes straight through to the method. */
public final class Preheating {

    /** The cache and the key's text that this thread is loading. */
    @SuppressWarnings("ThreadLocalUsage") // One for each application context.
    private final ThreadLocal<@Nullable Target> loading = new ThreadLocal<>();

    private final List<CachedMethod> methods = new CopyOnWriteArrayList<>();

    private static final class Target {
        final String cache;
        final @Nullable String key;

        @Nullable
        Operation through;

        Target(String cache, @Nullable String key) {
            this.cache = cache;
            this.key = key;
        }
    }

    /** Notes a method, at start-up. */
    void declare(CachedMethod method, SpringCaches caches) {
        methods.add(method);
    }

    public <K> Loader<K, Object> loaderOf(SpringCache cache, Loader<K, ?> method) {
        return key -> {
            Target target = new Target(cache.getName(), cache.textOf(key));
            loading.set(target);
            try {
                Object value = valueOf(method.load(key));
                if (target.through != null && !target.through.allowsStoring(value)) {
                    throw new SeawallException("The method's \"unless\" rules out caching its result");
                }
                return value;
            } finally {
                loading.remove();
            }
        };
    }

    /** Returns whether this call is the one that a loader is making. */
    boolean passesThrough(List<Operation> operations) {
        Target target = loading.get();
        if (target == null) {
            return false;
        }
        for (Operation operation : operations) {
            if (operation.annotation() instanceof CacheableOperation && operation.applies(null)) {
                for (Cache cache : operation.caches()) {
                    SpringCache own = SpringCaches.behind(cache);
                    if (own != null
                            && own.getName().equals(target.cache)
                            && Objects.equals(own.textOf(operation.key(null)), target.key)) {
                        target.through = operation;
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private static @Nullable Object valueOf(@Nullable Object result) throws Exception {
        if (result instanceof Optional<?> optional) {
            return optional.orElse(null);
        }
        if (result instanceof CompletionStage<?> stage) {
            return stage.toCompletableFuture().get();
        }
        ReactiveAdapter adapter = result == null
                ? null
                : ReactiveAdapterRegistry.getSharedInstance().getAdapter(result.getClass());
        if (adapter == null) {
            return result;
        }
        Flux<Object> elements = Flux.from(adapter.toPublisher(result));
        return adapter.isMultiValue() ? elements.collectList().block() : elements.blockLast();
    }
}
