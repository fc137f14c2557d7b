package io.seawall.testing.load;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LoadGeneratorTest {
    private static final List<Request> TEN = Request.steady(1_000, ZERO, ofMillis(10), () -> 0);

    @Test
    void sendsRequestsWhileEarlierOnesAreUnanswered() throws InterruptedException {
        CountDownLatch allSent = new CountDownLatch(TEN.size());
        Traffic traffic = new Traffic(TEN, request -> {
            allSent.countDown();
            allSent.await();
        });
        play(10, traffic);
        assertThat(traffic.completed()).isEqualTo(10);
    }

    @Test
    void chargesAStallToTheRequestsQueuedBehindIt() throws InterruptedException {
        AtomicBoolean first = new AtomicBoolean(true);
        Traffic traffic = new Traffic(TEN, request -> {
            if (first.getAndSet(false)) {
                await().pollDelay(ofMillis(100)).until(() -> true);
            }
        });
        play(1, traffic);
        assertThat(traffic.slowerThan(ofMillis(80))).isEqualTo(10);
    }

    @Test
    void countsFailuresAndGoesOn() throws InterruptedException {
        Traffic traffic = new Traffic(TEN, request -> {
            throw new IOException("down");
        });
        play(2, traffic);
        assertThat(traffic.failed()).isEqualTo(10);
        assertThat(traffic.firstFailure()).containsInstanceOf(IOException.class);
    }

    @Test
    void givesUpOnRequestsThatNeverEnd() {
        try (LoadGenerator load = new LoadGenerator(2, ofMillis(1))) {
            Traffic stuck = new Traffic(TEN, request -> new CountDownLatch(1).await());
            assertThatThrownBy(() -> load.play(List.of(stuck), () -> {})).hasMessageContaining("10 requests");
        }
    }

    @Test
    void stopsInTheMiddleOfASchedule() {
        try (LoadGenerator load = new LoadGenerator(1, ofMinutes(1))) {
            Traffic traffic = new Traffic(Request.steady(1, ZERO, ofMinutes(10), () -> 0), request -> load.stop());
            assertThatThrownBy(() -> load.play(List.of(traffic), () -> {})).isInstanceOf(CancellationException.class);
        }
    }

    @Test
    void zipfKeysFallOffWithTheirRank() {
        int[] draws = new int[3];
        IntStream.generate(new ZipfKeys(3, 1, 7)).limit(11_000).forEach(key -> draws[key]++);
        assertThat(draws[0]).isCloseTo(6_000, within(200));
        assertThat(draws[1]).isCloseTo(3_000, within(200));
        assertThat(draws[2]).isCloseTo(2_000, within(200));
    }

    private static void play(int threads, Traffic traffic) throws InterruptedException {
        try (LoadGenerator load = new LoadGenerator(threads, ofMinutes(1))) {
            load.play(List.of(traffic), () -> {});
        }
    }
}
