package io.seawall.spring.internal.annotations;

import io.seawall.ReadOptions;
import io.seawall.spring.internal.caching.Access;
import io.seawall.spring.internal.caching.Slot;
import io.seawall.spring.internal.caching.SpringCaches;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheErrorHandler;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.util.ObjectUtils;

/** One cache and key in which a {@code @Cacheable} looks. */
record Lookup(
        Operation operation,
        Cache cache,
        CacheErrorHandler errors,
        Slot slot,
        @Nullable Supplier<@Nullable Object> fallback,
        Function<@Nullable Object, List<String>> tags,
        KeyFilters.@Nullable Use filter) {

    /** Evaluates conditions and keys. It must run on the caller's thread, whose tenant or user they may depend on. */
    static List<Lookup> allOf(List<Operation> operations, Type valueType, CacheErrorHandler errors) {
        List<Lookup> lookups = List.of();
        for (int i = 0; i < operations.size(); i++) {
            Operation operation = operations.get(i);
            if (operation.annotation() instanceof CacheableOperation && operation.applies(null)) {
                Object key = operation.key(null);
                for (int j = 0; j < operation.caches().size(); j++) {
                    Cache cache = operation.caches().get(j);
                    Slot slot;
                    try {
                        slot = Objects.requireNonNull(SpringCaches.behind(cache))
                                .slotToLoad(key, valueType);
                    } catch (RuntimeException failure) {
                        errors.handleCacheGetError(failure, cache, key);
                        continue;
                    }
                    if (slot != null) {
                        lookups = Lists.with(
                                lookups,
                                new Lookup(
                                        operation,
                                        cache,
                                        errors,
                                        slot,
                                        slot.fallback(),
                                        operation.tags(),
                                        operation.filterOf(slot.cache())));
                    }
                }
            }
        }
        return lookups;
    }

    /** Returns the cached value, the loader's, or the fallback. */
    CompletableFuture<@Nullable Object> get(Access access, Supplier<CompletableFuture<@Nullable Object>> loader) {
        CompletableFuture<@Nullable Object> value = read(access, loader, filter != null && filter.mayDeny(slot.key()));
        Supplier<@Nullable Object> instead = fallback;
        return instead == null ? value : value.thenApply(found -> found == Slot.FALL_BACK ? instead.get() : found);
    }

    /** As {@link #get}, for a caller that does not need the value. */
    CompletableFuture<@Nullable Object> fill(Access access, Supplier<CompletableFuture<@Nullable Object>> loader) {
        return read(access, loader, false);
    }

    private CompletableFuture<@Nullable Object> read(
            Access access, Supplier<CompletableFuture<@Nullable Object>> loader, boolean deniable) {
        KeyFilters.Use use = filter;
        return access.get(
                slot,
                use == null
                        ? loader
                        : () -> loader.get().thenApply(value -> {
                            use.returned(slot.key(), value);
                            return value;
                        }),
                rules(),
                deniable);
    }

    /** Leaves out what the method does not use, since a hit pays for it too. */
    @SuppressWarnings("ReferenceEquality")
    private ReadOptions<Object> rules() {
        ReadOptions<Object> rules = ReadOptions.defaults().ttl(this::ttlOf);
        if (operation.annotation() instanceof CacheableOperation read
                && !read.getUnless().isEmpty()) {
            rules = rules.storeIf(value -> operation.allowsStoring(ObjectUtils.unwrapOptional(value)));
        }
        return tags != MethodTags.NONE || slot.givesTags() ? rules.tags(this::tagsOf) : rules;
    }

    private Collection<String> tagsOf(@Nullable Object value) {
        Collection<String> ofCache = slot.tagsOf(value);
        List<String> ofMethod = tags.apply(ObjectUtils.unwrapOptional(value));
        return ofMethod.isEmpty()
                ? ofCache
                : Stream.concat(ofCache.stream(), ofMethod.stream()).toList();
    }

    /** In Spring, a TTL function that throws fails only the put. */
    private @Nullable Duration ttlOf(@Nullable Object value) {
        try {
            return slot.ttlOf(value);
        } catch (RuntimeException failure) {
            errors.handleCachePutError(failure, cache, slot.key(), value);
            return Duration.ZERO;
        }
    }
}
