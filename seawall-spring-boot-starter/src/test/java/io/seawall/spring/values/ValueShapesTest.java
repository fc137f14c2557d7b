package io.seawall.spring.values;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.spring.dropin.Deployment;
import io.seawall.spring.dropin.SideBySide;
import io.seawall.spring.dropin.SideBySide.Outcome;
import io.seawall.spring.values.Reports.Report;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/** The first node loads each value. The second only reads, so it trusts no class for having written it. */
class ValueShapesTest {
    private static SideBySide both;

    @AutoConfigurationPackage
    static class Entities {}

    @BeforeAll
    static void start() {
        both = new SideBySide(
                List.of(
                        Entities.class,
                        Shapes.class,
                        UnserializableShapes.class,
                        Accounts.class,
                        Reports.class,
                        Accounts.Manager.class),
                "seawall.defaults.local=all");
        for (Deployment nodes : List.of(both.spring, both.seawall)) {
            nodes.first
                    .getBean(JdbcTemplate.class)
                    .batchUpdate(
                            "insert into clinic (id, name) values (1, 'north')",
                            "insert into clinic_tags (clinic_id, tags) values (1, 'cats')",
                            "insert into vet (id, clinic_id) values (1, 1), (2, 1)");
        }
    }

    @AfterAll
    static void stop() {
        both.close();
    }

    static Stream<String> shapes() {
        return methodsOf(Shapes.class);
    }

    static Stream<String> unserializableShapes() {
        return methodsOf(UnserializableShapes.class);
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void aHitIsWhatItIsOnSpringsCache(String shape) throws Exception {
        Outcome outcome = both.same(nodes -> callsOf(nodes, Shapes.class, shape));

        assertThat(outcome.loads()).isEqualTo(1);
    }

    @ParameterizedTest
    @MethodSource("unserializableShapes")
    void aHitIsWhatTheMethodReturned(String shape) throws Exception {
        Outcome outcome = SideBySide.run(nodes -> callsOf(nodes, UnserializableShapes.class, shape), both.seawall);

        assertThat(outcome.loads()).isEqualTo(1);
        List<?> seen = (List<?>) outcome.seen();
        assertThat(seen).hasSize(10).allMatch(seen.get(0)::equals, "the same as " + seen.get(0));
    }

    @Test
    void theApplicationsSerializerDecidesWhatAHitShows() throws Exception {
        Outcome outcome = both.same(nodes -> Stream.of(nodes.first, nodes.first, nodes.first, nodes.second)
                .map(node ->
                        String.valueOf(node.getBean(Accounts.class).find("ann").password()))
                .toList());

        assertThat(outcome).isEqualTo(new Outcome(List.of("secret", "null", "null", "null"), 1));
    }

    @Test
    void aMissWritesItsValueOnceAndDoesNotReadIt() throws Exception {
        Outcome outcome = both.same(nodes -> {
            Reports reports = nodes.first.getBean(Reports.class);
            reports.find(1);
            Report.WRITES.set(0);
            Report.READS.set(0);
            reports.find(2);
            return List.of(Report.WRITES.get(), Report.READS.get());
        });

        assertThat(outcome.seen()).isEqualTo(List.of(1, 0));
    }

    @Test
    void puttingAValueThatCannotBeReadDoesNotFailItsMethod() throws Exception {
        Outcome outcome = both.same(nodes -> {
            Reports reports = nodes.first.getBean(Reports.class);
            return List.of(reports.save(3).pages, reports.save(0).pages);
        });

        assertThat(outcome.seen()).isEqualTo(List.of(3, 0));
    }

    @Test
    void aValueOfTenMegabytesIsCached() throws Exception {
        Outcome outcome = both.same(nodes -> Stream.of(nodes.first, nodes.first, nodes.second)
                .map(node -> node.getBean(Reports.class).export(10).length)
                .distinct()
                .toList());

        assertThat(outcome).isEqualTo(new Outcome(List.of(10 << 20), 1));
    }

    /** Describes a miss, decoded and copied hits on both nodes after callers emptied their own, and a put by hand. */
    private static List<String> callsOf(Deployment nodes, Class<?> bean, String shape) throws Exception {
        Method method = bean.getMethod(shape);
        method.setAccessible(true);
        Object loaded = method.invoke(nodes.first.getBean(bean));
        Object stored = loaded instanceof java.util.Optional<?> optional ? optional.get() : loaded;
        byHand(nodes.first).put(shape, stored);
        return List.of(
                useUp(loaded),
                useUp(method.invoke(nodes.first.getBean(bean))),
                useUp(method.invoke(nodes.first.getBean(bean))),
                useUp(method.invoke(nodes.first.getBean(bean))),
                useUp(method.invoke(nodes.first.getBean(bean))),
                useUp(method.invoke(nodes.second.getBean(bean))),
                useUp(method.invoke(nodes.second.getBean(bean))),
                useUp(method.invoke(nodes.second.getBean(bean))),
                useUp(method.invoke(nodes.second.getBean(bean))),
                useUp(byHand(nodes.second).get(shape).get()));
    }

    private static String useUp(Object value) {
        String description = Description.of(value);
        try {
            if (value instanceof Collection<?> elements) {
                elements.clear();
            } else if (value instanceof Map<?, ?> map) {
                map.clear();
            } else if (value instanceof Model.Result<?> result) {
                result.data = null;
            }
            return description;
        } catch (UnsupportedOperationException fixed) {
            return description + " cannot be changed";
        }
    }

    private static Cache byHand(ApplicationContext node) {
        return node.getBean(CacheManager.class).getCache("by hand");
    }

    private static Stream<String> methodsOf(Class<?> bean) {
        return Arrays.stream(bean.getMethods())
                .filter(method -> method.isAnnotationPresent(Cacheable.class))
                .map(Method::getName)
                .sorted();
    }
}
