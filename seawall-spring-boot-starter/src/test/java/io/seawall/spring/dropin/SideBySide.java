package io.seawall.spring.dropin;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.spring.Control;
import java.util.List;

/** One application deployed twice: on Spring's Redis cache, which is the control, and on Seawall. */
public final class SideBySide implements AutoCloseable {
    public final Deployment spring;
    public final Deployment seawall;

    /** Uses a deployment, and returns what its callers saw. */
    public interface Scenario {
        Object run(Deployment deployment) throws Exception;
    }

    /** What callers saw, and how often the cached methods ran. */
    public record Outcome(Object seen, int loads) {}

    public SideBySide(List<Class<?>> beans, String... properties) {
        spring = new Deployment(false, beans, List.of(properties));
        seawall = new Deployment(true, beans, List.of(properties));
        Control.writeAtOnce(spring.first);
        Control.writeAtOnce(spring.second);
    }

    /** Asserts that the scenario has one outcome on both caches, and returns it. */
    public Outcome same(Scenario scenario) throws Exception {
        Outcome control = run(scenario, spring);
        assertThat(run(scenario, seawall)).isEqualTo(control);
        return control;
    }

    public static Outcome run(Scenario scenario, Deployment deployment) throws Exception {
        deployment.loads.takeCount();
        Object seen = scenario.run(deployment);
        return new Outcome(seen, deployment.loads.takeCount());
    }

    @Override
    public void close() {
        seawall.close();
        spring.close();
    }
}
