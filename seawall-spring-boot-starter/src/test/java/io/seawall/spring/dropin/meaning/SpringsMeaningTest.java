package io.seawall.spring.dropin.meaning;

import io.seawall.spring.dropin.SideBySide;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;

/** The annotations and {@code Cache} mean on Seawall what they mean on Spring's cache. The cases share one deployment. */
class SpringsMeaningTest {
    @BeforeAll
    static void start() {
        Cases.both = new SideBySide(
                List.of(
                        Wiring.class,
                        ConfigurationCases.Manager.class,
                        ConfigurationCases.Methods.class,
                        ResultCases.Methods.class,
                        AsyncCases.Methods.class,
                        CombinationCases.Methods.class,
                        ExpressionCases.Methods.class,
                        LifecycleCases.Sessions.class,
                        AspectCases.Methods.class,
                        AspectCases.Outer.class,
                        AspectCases.Inner.class),
                "spring.autoconfigure.exclude=org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration,"
                        + "org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration",
                "seawall.caches.timed.max-stale=0",
                "seawall.caches.logical.strategy=logical",
                "seawall.caches.logical.ttl=100ms",
                "seawall.caches.ahead.strategy=refresh-ahead",
                "seawall.caches.ahead.ttl=1s",
                "seawall.caches.ahead.refresh-at=10%");
    }

    @AfterAll
    static void stop() {
        Cases.both.close();
    }

    @Nested
    class Results extends ResultCases {}

    @Nested
    class AsynchronousResults extends AsyncCases {}

    @Nested
    class Combinations extends CombinationCases {}

    @Nested
    class Expressions extends ExpressionCases {}

    @Nested
    class Configuration extends ConfigurationCases {}

    @Nested
    class Aspects extends AspectCases {}

    @Nested
    class ByHand extends ByHandCases {}

    @Nested
    class StartAndShutdown extends LifecycleCases {}
}
