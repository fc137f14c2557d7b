package io.seawall.spring.dropin.meaning;

import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;

/** What expressions and keys see, whether or not a call needs Spring's context for them. */
abstract class ExpressionCases extends Cases {
    static class Methods {
        @Cacheable(cacheNames = "text", key = "#id")
        public String byName(String value, String id) {
            return value;
        }

        @Cacheable(cacheNames = "text", key = "#a1")
        public String byPosition(String value, String id) {
            return value;
        }

        @Cacheable(cacheNames = "text", key = "#p1")
        public String byNameThatIsAPosition(String p1, String id) {
            return p1;
        }

        @CachePut(cacheNames = "text", key = "#result")
        public String byResult(String result, String id) {
            return id;
        }

        @Cacheable(
                cacheNames = "any",
                cacheResolver = "ofCaller",
                key = "#id",
                unless = "#root.caches[0].name != 'text'")
        public String forCaller(String id, Runnable meanwhile) {
            meanwhile.run();
            return "tea";
        }

        @Cacheable("text")
        public String bySpreadArguments(String... ids) {
            return "tea";
        }

        @Cacheable(cacheNames = "text", key = "#p0")
        public String byFirstOfMany(String... ids) {
            return "tea";
        }
    }

    @Test
    void aKeyThatIsOneArgumentIsFoundByNameOrPosition() throws Exception {
        bothSee(
                (nodes, seen) -> {
                    Methods methods = nodes.first.getBean(Methods.class);
                    seen.add(methods.byName("tea", id));
                    seen.add(methods.byPosition("coffee", id));
                    seen.add(stored(nodes, "text", id));
                    seen.add(resultOf(() -> methods.byName("tea", null)));
                },
                "tea",
                "tea",
                "tea",
                "IllegalArgumentException");
    }

    @Test
    void springsOwnVariablesHideParametersOfTheirName() throws Exception {
        bothSee(
                (nodes, seen) -> {
                    Methods methods = nodes.first.getBean(Methods.class);
                    methods.byNameThatIsAPosition("tea", id + 1);
                    methods.byResult("tea", id);
                    seen.add(stored(nodes, "text", id + 1));
                    seen.add(stored(nodes, "text", id));
                },
                "tea",
                id);
    }

    @Test
    void unlessSeesTheCachesWithWhichTheCallBegan() throws Exception {
        bothSee(
                (nodes, seen) -> {
                    AtomicReference<String> callersCache = nodes.first.getBean(Wiring.class).callersCache;
                    callersCache.set("text");
                    nodes.first.getBean(Methods.class).forCaller(id, () -> callersCache.set("strict"));
                    seen.add(stored(nodes, "text", id));
                },
                "tea");
    }

    @Test
    void variableArgumentsAreSpreadBeforeTheKeyIsMade() throws Exception {
        bothSee(
                (nodes, seen) -> {
                    Methods methods = nodes.first.getBean(Methods.class);
                    methods.bySpreadArguments(id);
                    methods.byFirstOfMany(id + 1);
                    seen.add(stored(nodes, "text", id));
                    seen.add(stored(nodes, "text", id + 1));
                },
                "tea",
                "tea");
    }
}
