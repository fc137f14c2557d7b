package io.seawall.spring.internal.annotations;

import io.seawall.spring.internal.caching.SpringCache;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheOperation;

/** One caching annotation on one call. Spring evaluates its expressions and resolves its caches. */
interface Operation {

    CacheOperation annotation();

    /** Returns the caches as the application's resolver gave them. Each is protected. */
    List<Cache> caches();

    /** Evaluates {@code condition}, once; {@code result} is null before the method has run. */
    boolean applies(@Nullable Object result);

    /** Returns whether {@code condition} may pass, when the result that it may refer to is not there yet. */
    boolean mayApply();

    Object key(@Nullable Object result);

    /** Evaluates {@code unless}. */
    boolean allowsStoring(@Nullable Object result);

    /** Returns what gives a stored value the tags of the method's {@code @CacheTags}. Call it first on the caller's thread. */
    Function<@Nullable Object, List<String>> tags();

    /** Returns the method's part in a cache's filter of existing keys, if it has one. */
    KeyFilters.@Nullable Use filterOf(SpringCache cache);
}
