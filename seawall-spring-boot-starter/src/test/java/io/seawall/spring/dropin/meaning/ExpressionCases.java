package io.seawall.spring.dropin.meaning;

import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;

/** Keys that look as if they could be had without evaluating anything. */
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
