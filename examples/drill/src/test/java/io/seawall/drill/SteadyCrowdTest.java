package io.seawall.drill;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Expiry is on Redis's clock, so these run in real time. They judge counts only. */
class SteadyCrowdTest {
    /** A quarter of the 9 s that follow the heating in a 10 s run. */
    private static final Duration HOT = Duration.ofMillis(2_250);

    /** Waiting for a load takes a quarter of this, so a crowd that waits is not mistaken for a stall. */
    private static final Duration STALL = Duration.ofMillis(200);

    private static final int MOST_RUNS = 5;

    @AutoClose
    private final DemoRedis redis = DemoRedis.start("crowd");

    @Test
    void byDefaultOneReaderWaitsForEachReloadOfAHotKey() throws Exception {
        check(Map.of(), hot -> assertThat(hot.loadsByReaders()).isEqualTo(hot.loads()));
    }

    @Test
    void underLogicalNoReaderWaits() throws Exception {
        check(
                Map.of("defaults.strategy", "logical"),
                hot -> assertThat(hot.loadsByReaders()).isZero());
    }

    /** A machine that stands still lets the value expire unread, so a run that fails after a stall is played again. */
    private void check(Map<String, String> settings, Consumer<SteadyCrowd.Counts> whoLoads) throws Exception {
        for (int run = 1; ; run++) {
            SteadyCrowd.Result result = new SteadyCrowd(redis).play(settings, SteadyCrowd.HEATING.plus(HOT));
            try {
                assertThat(result.reads().failed()).isZero();
                assertThat(result.hot().loads()).as("reloads").isBetween(1L, 2L);
                assertThat(result.hot().waits()).as("waits for another's load").isZero();
                assertThat(result.hot().misses()).as("misses").isZero();
                assertThat(result.heating().commands() + 4 * result.hot().commands())
                        .as("Redis commands in 10 s")
                        .isLessThanOrEqualTo(1_500);
                whoLoads.accept(result.hot());
                return;
            } catch (AssertionError failure) {
                if (run == MOST_RUNS || result.reads().slowerThan(STALL) == 0) {
                    throw failure;
                }
            }
        }
    }
}
