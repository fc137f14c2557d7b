package io.seawall.testing.outage;

import io.seawall.testing.fixture.Patience;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs the outage scenarios side by side, as they spend their time waiting for real deadlines and heartbeats. */
class OutagesTest {
    @AutoClose("shutdownNow")
    private final ExecutorService threads = Executors.newFixedThreadPool(8);

    @TestFactory
    List<DynamicTest> scenarios() {
        List<DynamicTest> tests = new ArrayList<>();
        for (Supplier<OutageTestBase> instances : List.<Supplier<OutageTestBase>>of(
                HealthScenarios::new, BreakerScenarios::new, RecoveryScenarios::new, ChangeScenarios::new)) {
            for (Method scenario : instances.get().getClass().getDeclaredMethods()) {
                if (scenario.isAnnotationPresent(Scenario.class)) {
                    Future<?> run = threads.submit(() -> play(instances.get(), scenario));
                    tests.add(DynamicTest.dynamicTest(scenario.getName(), () -> outcomeOf(run, scenario)));
                }
            }
        }
        return tests;
    }

    private static Object play(OutageTestBase instance, Method scenario) throws ReflectiveOperationException {
        try (instance) {
            instance.open();
            return scenario.invoke(instance);
        }
    }

    private static void outcomeOf(Future<?> run, Method scenario) throws Exception {
        try {
            run.get(4 * Patience.LIMIT.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            Throwable cause =
                    e.getCause() instanceof InvocationTargetException thrown ? thrown.getCause() : e.getCause();
            throw new AssertionError(scenario.getName() + ": " + cause, cause);
        }
    }
}
