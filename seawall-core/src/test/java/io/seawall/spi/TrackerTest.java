package io.seawall.spi;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.testing.ManualScheduler;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TrackerTest {
    private static final long SECOND = Duration.ofSeconds(1).toNanos();

    private final ManualScheduler clock = new ManualScheduler();
    private final List<CompletableFuture<String>> beats = new ArrayList<>();
    private boolean answersAtOnce = true;
    private final Tracker<String> tracker = new Tracker<>(clock, () -> {
        beats.add(answersAtOnce ? CompletableFuture.completedFuture("") : new CompletableFuture<>());
        return beats.get(beats.size() - 1);
    });

    @Test
    void aHeartbeatConfirmsAsOfWhenItWasSentAndOnlyOneIsOut() {
        answersAtOnce = false;
        Watch watch = tracker.watch("a");
        clock.advance(Duration.ofSeconds(3));
        assertThat(watch.confirmedAt(SECOND)).isEqualTo(Entry.NEVER);

        clock.advance(Duration.ofSeconds(10));
        assertThat(beats).hasSize(1);
        beats.get(0).complete("");
        clock.advance(Duration.ZERO);
        beats.get(1).completeExceptionally(new IOException());

        assertThat(watch.confirmedAt(SECOND)).isEqualTo(3 * SECOND);
    }

    @Test
    void aPushEndsItsKeysWatchForGoodAndNoOther() {
        Watch touched = tracker.watch("a");
        Watch other = tracker.watch("b");
        other.confirmedAt(SECOND);

        tracker.touch("a");
        Watch again = tracker.watch("a");
        clock.advance(Duration.ofSeconds(2));

        assertThat(touched.confirmedAt(SECOND)).isEqualTo(Entry.NEVER);
        assertThat(Watch.both(again, other).confirmedAt(SECOND)).isEqualTo(2 * SECOND);
        assertThat(Watch.both(touched, other).confirmedAt(SECOND)).isEqualTo(Entry.NEVER);
    }

    @Test
    void heartbeatsKeepTheShortestIntervalThatIsWantedAndStopOnAnIdleNode() {
        Watch watch = tracker.watch("a");
        watch.confirmedAt(10 * SECOND);
        watch.confirmedAt(SECOND);

        clock.advance(Duration.ofSeconds(100));
        assertThat(beats).hasSize(101);

        clock.advance(Duration.ofHours(1));
        assertThat(beats).hasSize(381);
        assertThat(clock.pendingTimers()).isZero();
    }
}
