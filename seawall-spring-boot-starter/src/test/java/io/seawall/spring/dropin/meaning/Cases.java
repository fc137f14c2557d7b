package io.seawall.spring.dropin.meaning;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.spring.dropin.Deployment;
import io.seawall.spring.dropin.SideBySide;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.context.ApplicationContext;
import org.springframework.core.SpringVersion;

/** What the groups of {@link SpringsMeaningTest} share. */
abstract class Cases {
    static SideBySide both;

    final String id = UUID.randomUUID().toString();

    /** Uses a deployment, and notes what its callers see. */
    interface Steps {
        void run(Deployment nodes, List<Object> seen) throws Exception;
    }

    /** Asserts that callers see this on both caches, after the same number of loads, and returns that number. */
    static int bothSee(Steps steps, Object... expected) throws Exception {
        SideBySide.Outcome outcome = both.same(nodes -> seenOn(nodes, steps));
        assertThat(outcome.seen()).isEqualTo(Arrays.asList(expected));
        return outcome.loads();
    }

    /** As {@link #bothSee}, for what the first releases of Spring 6.1 got wrong. On 6.1 it checks Seawall alone. */
    static int bothSeeAfterSpring61(Steps steps, Object... expected) throws Exception {
        if (!SpringVersion.getVersion().startsWith("6.1.")) {
            return bothSee(steps, expected);
        }
        SideBySide.Outcome outcome = SideBySide.run(nodes -> seenOn(nodes, steps), both.seawall);
        assertThat(outcome.seen()).isEqualTo(Arrays.asList(expected));
        return outcome.loads();
    }

    private static List<Object> seenOn(Deployment nodes, Steps steps) throws Exception {
        List<Object> seen = new ArrayList<>();
        steps.run(nodes, seen);
        return seen;
    }

    static Cache cache(ApplicationContext node, String name) {
        return node.getBean(CacheManager.class).getCache(name);
    }

    /** Returns a key's value as the second node finds it, or "absent". */
    static Object stored(Deployment nodes, String cache, Object key) {
        // A load does not wait for its fill, but this read follows that on the same connection.
        cache(nodes.first, cache).get(key);
        Cache.ValueWrapper found = cache(nodes.second, cache).get(key);
        return found == null ? "absent" : found.get();
    }

    /** Returns the result, or the classes of the exception and its causes. */
    static Object resultOf(Callable<?> call) {
        try {
            return call.call();
        } catch (Throwable failure) {
            return namesOf(failure);
        }
    }

    static String namesOf(Throwable failure) {
        return failure.getClass().getSimpleName()
                + (failure.getCause() == null ? "" : " < " + namesOf(failure.getCause()));
    }
}
