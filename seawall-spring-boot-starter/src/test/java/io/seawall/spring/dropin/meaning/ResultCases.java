package io.seawall.spring.dropin.meaning;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.spring.dropin.Deployment.Loads;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;

/** Plain and {@code Optional} results, and exceptions. */
abstract class ResultCases extends Cases {
    static class Methods {
        private final Loads loads;

        Methods(Loads loads) {
            this.loads = loads;
        }

        @CacheEvict(cacheNames = "text", key = "#result.get()", condition = "#result.isPresent()")
        public Optional<String> evictIfPresent(String key) {
            return Optional.ofNullable(key);
        }

        @CachePut(cacheNames = "text", key = "#result.toUpperCase()", condition = "#result != null")
        public Optional<String> putIfPresent(String value) {
            return Optional.ofNullable(value);
        }

        @Cacheable(cacheNames = "text", key = "#id", unless = "#result == null || #result.startsWith('draft')")
        public Optional<String> findUnlessDraft(String id, String value) {
            return loads.counted(Optional.ofNullable(value));
        }

        @CacheEvict(cacheNames = "text", key = "#id")
        @SuppressWarnings("NullOptional") // Applications do this.
        public Optional<String> evictAndReturnNull(String id) {
            return null;
        }

        @Cacheable(cacheNames = "once", key = "#id")
        public void once(String id) {
            loads.counted(id);
        }

        @CachePut(cacheNames = "text", key = "#id")
        public void putNothing(String id) {}

        @Cacheable(cacheNames = "text", key = "#id")
        public String find(String id, Callable<String> body) throws Exception {
            return loads.counted(body).call();
        }

        @Cacheable(cacheNames = "text", key = "#id", sync = true)
        public String findInSync(String id, Callable<String> body) throws Exception {
            return loads.counted(body).call();
        }

        @CacheEvict(cacheNames = "text", key = "#draft[0]")
        public void insert(List<String> draft, String assignedId) {
            draft.set(0, assignedId);
        }

        @Cacheable(cacheNames = "forgiving", key = "#key")
        public String findForgiving(Object key) {
            return loads.counted("tea");
        }

        @CachePut(cacheNames = "forgiving", key = "#key")
        public String putForgiving(Object key) {
            return "tea";
        }

        @CacheEvict(cacheNames = "forgiving", key = "#key")
        public void evictForgiving(Object key) {}
    }

    @Test
    void anEvictionsResultIsTheOptionalItself() throws Exception {
        bothSee(
                (nodes, seen) -> {
                    Methods methods = nodes.first.getBean(Methods.class);
                    cache(nodes.first, "text").put(id, "old");
                    seen.add(methods.evictIfPresent(null));
                    seen.add(stored(nodes, "text", id));
                    seen.add(methods.evictIfPresent(id));
                    seen.add(stored(nodes, "text", id));
                    seen.add(methods.evictAndReturnNull(id));
                },
                Optional.empty(),
                "old",
                Optional.of(id),
                "absent",
                null);
    }

    @Test
    void aPutsResultAndAReadsAreTheOptionalsContent() throws Exception {
        int loads = bothSee(
                (nodes, seen) -> {
                    Methods methods = nodes.first.getBean(Methods.class);
                    seen.add(methods.putIfPresent(null));
                    methods.putIfPresent("put");
                    seen.add(stored(nodes, "text", "PUT"));
                    for (String value : new String[] {null, "draft", "tea", "coffee"}) {
                        seen.add(methods.findUnlessDraft(id, value).orElse("none"));
                    }
                },
                Optional.empty(),
                "put",
                "none",
                "draft",
                "tea",
                "tea");
        assertThat(loads).isEqualTo(3);
    }

    @Test
    void aVoidMethodCachesNull() throws Exception {
        int loads = bothSee(
                (nodes, seen) -> {
                    nodes.first.getBean(Methods.class).once(id);
                    nodes.second.getBean(Methods.class).once(id);
                    cache(nodes.first, "text").put(id, "old");
                    nodes.first.getBean(Methods.class).putNothing(id);
                    seen.add(stored(nodes, "text", id));
                },
                (Object) null);
        assertThat(loads).isEqualTo(1);
    }

    @Test
    void exceptionsArriveUnwrappedAndAreNotCached() throws Exception {
        List<Throwable> failures =
                List.of(new IOException(), new CompletionException(new IOException()), new AssertionError());
        for (Throwable failure : failures) {
            Callable<String> failing = () -> {
                if (failure instanceof Error error) {
                    throw error;
                }
                throw (Exception) failure;
            };
            bothSee(
                    (nodes, seen) -> {
                        Methods methods = nodes.first.getBean(Methods.class);
                        seen.add(resultOf(() -> methods.find(id, failing)));
                        seen.add(resultOf(() -> methods.findInSync(id, failing)));
                        seen.add(stored(nodes, "text", id));
                    },
                    namesOf(failure),
                    namesOf(failure),
                    "absent");
        }
    }

    @Test
    void aNullKeyIsRefused() throws Exception {
        bothSee(
                (nodes, seen) -> seen.add(
                        resultOf(() -> nodes.first.getBean(Methods.class).find(null, () -> "tea"))),
                "IllegalArgumentException");
    }

    @Test
    void anEvictionsKeyIsComputedAfterTheMethod() throws Exception {
        bothSee(
                (nodes, seen) -> {
                    cache(nodes.first, "text").put(id, "old");
                    nodes.first.getBean(Methods.class).insert(Arrays.asList("none yet"), id);
                    seen.add(stored(nodes, "text", id));
                },
                "absent");
    }

    @Test
    void theErrorHandlerHearsOfAKeyThatFails() throws Exception {
        Object failing = new Object() {
            @Override
            public String toString() {
                throw new IllegalStateException();
            }
        };
        bothSee(
                (nodes, seen) -> {
                    Methods methods = nodes.first.getBean(Methods.class);
                    List<String> errors = nodes.first.getBean(Wiring.class).errors;
                    errors.clear();
                    seen.add(methods.findForgiving(failing));
                    seen.add(errors.get(0));
                    errors.clear();
                    seen.add(methods.putForgiving(failing));
                    methods.evictForgiving(failing);
                    seen.addAll(errors);
                },
                "tea",
                "get",
                "tea",
                "put",
                "evict");
    }
}
