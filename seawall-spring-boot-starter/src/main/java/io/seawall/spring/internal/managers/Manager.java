package io.seawall.spring.internal.managers;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A cache manager whose caches Seawall may protect. */
interface Manager {

    /** Returns whether the cache for a name may depend on the caller, so that it must not be asked for at start-up. */
    boolean dependsOnCaller();

    Summary summary();

    /**
     * What is protected so far.
     *
     * @param refusal why none of its caches is protected, or null
     * @param refusals why single caches are not, by their names
     * @param sharesEvictions whether its evictions reach other namespaces
     */
    record Summary(
            Class<?> type,
            @Nullable String refusal,
            List<String> protectedCaches,
            Map<String, String> refusals,
            boolean sharesEvictions) {
        static final String EXCLUDED = "seawall.exclude-caches names it";
    }
}
