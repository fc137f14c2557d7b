package io.seawall.spring.dropin.meaning;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.spring.dropin.Deployment;
import io.seawall.spring.dropin.Deployment.Loads;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;

/** Several caches or annotations on one method. */
abstract class CombinationCases extends Cases {
    static class Methods {
        private final Loads loads;

        Methods(Loads loads) {
            this.loads = loads;
        }

        @Cacheable(
                cacheNames = {"text", "spare"},
                key = "#id")
        public String ofTwo(String id, String value) {
            return loads.counted(value);
        }

        @Cacheable(cacheNames = "text", key = "#id")
        @CachePut(cacheNames = "text", key = "#id", condition = "#force and #result != null")
        public String findOrRefresh(String id, boolean force, String value) {
            return loads.counted(value);
        }

        @Cacheable(
                cacheNames = {"text", "spare"},
                key = "#id")
        @CachePut(cacheNames = "index", key = "#id")
        public String ofTwoAndIndexed(String id, String value) {
            return loads.counted(value);
        }

        @Caching(
                cacheable = @Cacheable(cacheNames = "text", key = "#id"),
                evict = {
                    @CacheEvict(cacheNames = "text", key = "#id", beforeInvocation = true, condition = "#fresh"),
                    @CacheEvict(cacheNames = "spare", key = "#id + #result")
                })
        public String findAndEvict(String id, boolean fresh, String value) {
            return loads.counted(value);
        }

        @CachePut(cacheNames = "cleared", key = "#id")
        @CacheEvict(cacheNames = "cleared", allEntries = true)
        public String putAndClear(String id) {
            return "tea";
        }

        @Cacheable(cacheResolver = "localThenRedis", key = "#id")
        public String ofLocalAndRedis(String id, String value) {
            return loads.counted(value);
        }

        @CacheEvict(cacheResolver = "localThenRedis", key = "#id")
        public void evictLocalAndRedis(String id) {}

        @Cacheable(cacheResolver = "decorated", key = "#id")
        public String ofDecorated(String id, Supplier<String> body) {
            return body.get();
        }
    }

    @Test
    void aHitInAnyCacheAnswersAndFillsNoOther() throws Exception {
        int loads = bothSee(
                (nodes, seen) -> {
                    here(nodes).ofTwo(id, "old");
                    cache(nodes.first, "text").evict(id);
                    seen.add(here(nodes).ofTwo(id, "new"));
                    seen.add(stored(nodes, "text", id));
                    seen.add(here(nodes).ofTwoAndIndexed(id, "new"));
                    seen.add(stored(nodes, "text", id));
                    seen.add(stored(nodes, "spare", id));
                    seen.add(stored(nodes, "index", id));
                },
                "old",
                "absent",
                "new",
                "absent",
                "old",
                "new");
        assertThat(loads).isEqualTo(2);
    }

    @Test
    void aPutRunsTheMethodOnlyIfItsConditionMayPass() throws Exception {
        int loads = bothSee(
                (nodes, seen) -> {
                    seen.add(here(nodes).findOrRefresh(id, false, "first"));
                    seen.add(here(nodes).findOrRefresh(id, false, "second"));
                    seen.add(here(nodes).findOrRefresh(id, true, "third"));
                    seen.add(here(nodes).findOrRefresh(id, true, null));
                    seen.add(here(nodes).findOrRefresh(id, false, "fifth"));
                },
                "first",
                "first",
                "third",
                null,
                "third");
        assertThat(loads).isEqualTo(3);
    }

    @Test
    void evictionsComeBeforeAndAfterAHitToo() throws Exception {
        bothSee(
                (nodes, seen) -> {
                    here(nodes).findAndEvict(id, false, "old");
                    cache(nodes.first, "spare").put(id + "old", "listed");
                    seen.add(here(nodes).findAndEvict(id, false, "new"));
                    seen.add(stored(nodes, "spare", id + "old"));
                    seen.add(here(nodes).findAndEvict(id, true, "new"));
                    here(nodes).putAndClear(id);
                    seen.add(stored(nodes, "cleared", id));
                },
                "old",
                "absent",
                "new",
                "absent");
    }

    @Test
    void anotherLibrarysCacheCanShareACall() throws Exception {
        int loads = bothSee(
                (nodes, seen) -> {
                    seen.add(here(nodes).ofLocalAndRedis(id, "old"));
                    seen.add(nodes.first.getBean(Wiring.class).local.get(id, String.class));
                    seen.add(nodes.second.getBean(Methods.class).ofLocalAndRedis(id, "other"));
                    here(nodes).evictLocalAndRedis(id);
                    seen.add(here(nodes).ofLocalAndRedis(id, "new"));
                },
                "old",
                "old",
                "old",
                "new");
        assertThat(loads).isEqualTo(2);
    }

    @Test
    void onSeawallALoadBehindSpringsTransactionDecoratorIsFenced() {
        here(both.seawall).ofDecorated(id, () -> {
            cache(both.seawall.second, "text").evict(id);
            return "old";
        });
        assertThat(here(both.seawall).ofDecorated(id, () -> "new")).isEqualTo("new");
    }

    private static Methods here(Deployment nodes) {
        return nodes.first.getBean(Methods.class);
    }
}
