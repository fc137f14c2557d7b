package io.seawall.internal.hot;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.internal.node.NodeBuilder;
import io.seawall.testing.ManualScheduler;
import io.seawall.testing.fixture.DetectionSimulation;
import io.seawall.testing.fixture.DetectionSimulation.Accuracy;
import io.seawall.testing.load.Request;
import io.seawall.testing.load.ZipfKeys;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AccuracyTest {

    @ParameterizedTest
    @ValueSource(ints = {4, 32})
    void busyKeysAreFoundAndQuietOnesAreNotCalledHot(int nodes) {
        try (DetectionSimulation fleet = new DetectionSimulation(nodes)) {
            Accuracy accuracy = fleet.play(
                    Request.steady(5_000, Duration.ZERO, Duration.ofSeconds(15), new ZipfKeys(5_000, 0.9, 3)));
            assertThat(accuracy.busy()).isGreaterThan(30);
            assertThat(accuracy.found()).isGreaterThanOrEqualTo((int) Math.ceil(accuracy.busy() * 0.99));
            assertThat(accuracy.calledHotBelowHalf()).isLessThanOrEqualTo(accuracy.calledHot() / 100);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 32})
    void aSurgeTurnsHotPastHalfTheThresholdAndASlowRiseDoesNot(int nodes) {
        try (DetectionSimulation fleet = new DetectionSimulation(nodes)) {
            Duration later = Duration.ofSeconds(9);
            assertThat(fleet.play(Request.steady(45, Duration.ZERO, later, () -> 1))
                            .calledHot())
                    .isZero();
            assertThat(fleet.play(Request.steady(1_000, later, later.plusMillis(240), () -> 2))
                            .calledHot())
                    .isZero();
            later = later.plusSeconds(2);
            assertThat(fleet.play(Request.steady(1_000, later, later.plusMillis(420), () -> 3))
                            .calledHot())
                    .isOne();
        }
    }

    @Test
    void underAFloodOfDistinctKeysASteadyKeyIsStillCountedInFull() {
        try (DetectionSimulation fleet = new DetectionSimulation(1)) {
            AtomicInteger reads = new AtomicInteger();
            // Key 0 has 100 reads a second, which is too few to be a surge.
            Accuracy accuracy = fleet.play(Request.steady(
                    20_000,
                    Duration.ZERO,
                    Duration.ofSeconds(9),
                    () -> reads.incrementAndGet() % 200 == 0 ? 0 : reads.get()));

            assertThat(accuracy).isEqualTo(new Accuracy(1, 1, 1, 0));
        }
    }

    @Test
    void theSampleOfSuchAFloodAddsUpToAllOfItsReads() {
        ManualScheduler clock = new ManualScheduler();
        try (Seawall node =
                new NodeBuilder().scheduler(clock).random(new Random(1)).build()) {
            SeawallCache<Integer, String> cache =
                    node.cache("items", Integer.class, String.class).build();
            for (int key = 0; key < 60_000; key++) {
                cache.getIfPresent(key);
                clock.advance(Duration.ofNanos(50_000));
            }

            double inWindow = node.hotKeys(60_000).stream()
                    .mapToDouble(key -> 10 * key.readsPerSecond())
                    .sum();
            assertThat(inWindow).isBetween(54_000.0, 66_000.0);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 32, 300})
    void everyNodeKnowsOfACrowdWithinATenthOfASecond(int nodes) {
        try (DetectionSimulation fleet = new DetectionSimulation(nodes)) {
            for (int key = 1; key <= 10; key++) {
                assertThat(fleet.delayOfCrowd(key, 2_000, () -> 0, 100)).isLessThan(Duration.ofMillis(100));
            }
        }
    }
}
