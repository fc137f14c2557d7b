package io.seawall.internal.flight;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.ReadOptions;
import io.seawall.testing.fixture.Fleet.Node;
import io.seawall.testing.simulation.SimulationTestBase;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A load that was taken over, and then ends before the load that replaced it. */
class SlowLoadTest extends SimulationTestBase {
    private final Node slow = new Node();
    private final Node impatient = new Node();
    private final CompletableFuture<String> first = new CompletableFuture<>();
    private final CompletableFuture<String> second = new CompletableFuture<>();

    @BeforeEach
    void takeOver() {
        // A quick load, so that the next is overdue after a second.
        impatient.get(0);
        slow.cache.getAsync(1, key -> first, ReadOptions.defaults());
        pass(20);
        impatient.cache.getAsync(1, key -> second, ReadOptions.defaults());
        pass(2_500);
        assertThat(second.getNumberOfDependents())
                .as("the second load has begun")
                .isPositive();
    }

    @Test
    void itsValueIsStoredAndAnswersThoseWhoWait() {
        CompletableFuture<String> waiting = new Node().cache.getAsync(1);
        pass(20);

        first.complete("first");
        pass(50);

        assertThat(waiting).isCompletedWithValue("first");
    }

    @Test
    void itsValueIsNotStoredIfTheKeyHasChangedSinceItBegan() {
        Node writer = new Node();
        writer.invalidate(1);

        first.complete("first");
        pass(50);

        assertThat(await(writer.cache.getOrDefaultAsync(1, "absent"))).isEqualTo("absent");
    }
}
