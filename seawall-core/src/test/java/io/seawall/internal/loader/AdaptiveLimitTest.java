package io.seawall.internal.loader;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.OverloadedException;
import io.seawall.ReadOptions;
import io.seawall.SeawallCache;
import io.seawall.spi.Caller;
import io.seawall.testing.fixture.SteppedTestBase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code max-loads: auto}, with distinct misses on one node in front of a simulated database. */
class AdaptiveLimitTest extends SteppedTestBase {
    private final SimulatedDatabase database = new SimulatedDatabase(clock);
    private final SeawallCache<String, String> cache;
    private final List<Throwable> errors = new ArrayList<>();
    private ReadOptions<String> options = ReadOptions.defaults();
    private int sent;
    private int answered;
    private Duration slowest = Duration.ZERO;

    AdaptiveLimitTest() {
        executor = Runnable::run;
        cache = cache();
    }

    @Test
    void itGrowsForAHealthyService() {
        database.takes(200);
        miss(1_000, 5);

        assertKeepsUp(200);
        assertThat(slowest).isLessThan(Duration.ofSeconds(1));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 20})
    void itGrowsAgainWhenAHealthyServiceBecomesSlower(int millisBefore) {
        database.takes(millisBefore);
        miss(1_000, 2);
        database.takes(200);
        miss(1_000, 6);

        assertKeepsUp(200);
    }

    @Test
    void itDoesNotMistakeAServiceAtHalfItsPaceForAFullPoolForEver() {
        database.takes(20);
        miss(1_000, 2);
        database.takes(50);
        miss(1_000, 20);

        assertKeepsUp(50);
    }

    @Test
    void itGrowsAgainAlthoughCallersPassTheQueueAfterMaxWait() {
        options = options.by(new Caller() {
            @Override
            public boolean isIndependent() {
                return true;
            }
        });
        database.takes(20);
        miss(100, 2);
        database.takes(4_000);
        miss(100, 70);

        assertKeepsUp(400);
    }

    @ParameterizedTest
    @CsvSource({"10, 1", "50, 1", "50, 2", "90, 1", "90, 2"})
    void aMixOfQuickAndSlowLoadsDoesNotCollapseIt(int percentSlow, int seed) {
        Random random = new Random(seed);
        database.takes(() -> random.nextInt(100) < percentSlow ? 200 : 1);
        miss(1_000, 8);
        slowest = Duration.ZERO;

        assertThat(miss(1_000, 12).getMin()).isGreaterThan(2 * percentSlow);
        assertThat(errors.stream().findFirst()).isEmpty();
        assertThat(slowest).isLessThan(Duration.ofMillis(300));
    }

    @Test
    void itRestsNearAPoolFollowsWhenThatSlowsAndRecovers() {
        database.withPool(10).takes(20);
        for (int client = 0; client < 100; client++) {
            missWithoutPause();
        }
        pass(2);
        assertThat(watch(1)).satisfies(limits -> assertBetween(limits, 20, 35));

        database.takes(200);
        assertThat(watch(2).getMin()).isLessThanOrEqualTo(10);
        pass(2);
        int before = answered;
        assertThat(watch(10)).satisfies(limits -> assertBetween(limits, 15, 25));
        assertThat(answered - before).as("the pool is kept busy").isGreaterThanOrEqualTo(490);

        database.takes(20);
        pass(1);
        before = answered;
        pass(20);
        assertThat(answered - before).as("the pool is kept busy").isGreaterThanOrEqualTo(9_800);
        assertThat(cache.stats().loadLimit()).isLessThanOrEqualTo(35);
        assertThat(errors.stream().findFirst()).isEmpty();
    }

    @Test
    void aLimitThatIsNoLongerUsedGoesBack() {
        database.takes(200);
        miss(1_000, 3);
        assertThat(cache.stats().loadLimit()).isGreaterThan(300);

        miss(20, 60);

        assertThat(cache.stats().loadLimit()).isBetween(32, 40);
    }

    @Test
    void quickFailuresDoNotPassForAQuickDatabase() {
        database.takes(200);
        miss(1_000, 3);
        for (int i = 0; i < 500; i++) {
            assertThat(cache.getAsync(
                            "bad" + i, key -> CompletableFuture.failedFuture(new IllegalStateException()), options))
                    .isCompletedExceptionally();
        }

        assertThat(miss(1_000, 2).getMin()).isGreaterThan(200);
    }

    @ParameterizedTest
    @CsvSource({"10, 5", "10000, 200", "10000, 800"})
    void aBatchOfTenThousandOnAHealthyDatabaseGetsNoError(int pool, int millis) {
        database.withPool(pool).takes(millis);
        for (int i = 0; i < 10_000; i++) {
            miss();
        }
        pass(12);

        assertThat(errors.stream().findFirst()).isEmpty();
        assertThat(answered).isEqualTo(10_000);
    }

    // The queue is reviewed every 100 ms: just as the pause ends, or later.
    @ParameterizedTest
    @ValueSource(ints = {495, 500})
    void aBriefPauseOfTheDatabaseFailsNoReadOfABatch(int pauseAtMillis) {
        database.withPool(10).takes(5);
        for (int i = 0; i < 10_000; i++) {
            miss();
        }
        passMillis(pauseAtMillis);
        database.takes(500);
        passMillis(10);
        database.takes(5);
        pass(6);

        assertThat(errors.stream().findFirst()).isEmpty();
        assertThat(answered).isEqualTo(10_000);
    }

    @Test
    void readsAreRefusedEarlyWhenAllLoadsHang() {
        database.takes(5);
        miss(100, 1);
        database.takes(60_000);
        miss(200, 3);

        assertThat(errors.size()).as("of 600 reads, long before max-wait").isGreaterThan(400);
    }

    @Test
    void oneHungLoadDoesNotStopItFromGrowing() {
        database.takes(200);
        miss(10, 1);
        cache.getAsync("hung", key -> new CompletableFuture<>(), options);
        miss(1_000, 8);

        assertKeepsUp(200);
    }

    @Test
    void aReadThatCannotGetAPermitInTimeIsRefusedAtOnce() {
        database.withPool(10).takes(200);
        miss(200, 30);
        errors.clear();
        int before = answered;

        int refusedAtOnce = 0;
        for (int i = 0; i < 1_000; i++) {
            refusedAtOnce += miss().isCompletedExceptionally() ? 1 : 0;
            passMillis(5);
        }

        // In those 5 s the database can answer 250.
        assertThat(answered - before).isEqualTo(250);
        assertThat(errors).hasSizeBetween(740, 760);
        assertThat(refusedAtOnce)
                .as("all but those at the very edge of max-wait")
                .isGreaterThan(errors.size() * 9 / 10);
        assertThat(errors)
                .allSatisfy(error -> assertThat(error)
                        .isInstanceOf(OverloadedException.class)
                        .hasMessageContaining("give the cache a fallback"));
    }

    private void assertKeepsUp(int loadsAtOnce) {
        assertThat(errors.stream().findFirst()).isEmpty();
        assertThat(cache.stats().queuedLoads()).isZero();
        assertThat(cache.stats().loadLimit()).isGreaterThan(loadsAtOnce);
        assertThat(sent - answered).isLessThanOrEqualTo(loadsAtOnce);
    }

    private static void assertBetween(IntSummaryStatistics limits, int least, int most) {
        assertThat(List.of(limits.getMin(), limits.getMax()))
                .allSatisfy(limit -> assertThat(limit).isBetween(least, most));
    }

    /** Sends misses at an even rate, and returns the limits that were in force. */
    private IntSummaryStatistics miss(int perSecond, int seconds) {
        IntSummaryStatistics limits = new IntSummaryStatistics();
        for (int i = 0; i < perSecond * seconds; i++) {
            miss();
            clock.advance(Duration.ofSeconds(1).dividedBy(perSecond));
            limits.accept(cache.stats().loadLimit());
        }
        return limits;
    }

    private IntSummaryStatistics watch(int seconds) {
        IntSummaryStatistics limits = new IntSummaryStatistics();
        for (int i = 0; i < 100 * seconds; i++) {
            passMillis(10);
            limits.accept(cache.stats().loadLimit());
        }
        return limits;
    }

    private void missWithoutPause() {
        miss().thenRun(this::missWithoutPause);
    }

    private CompletableFuture<?> miss() {
        long start = clock.nanoTime();
        return cache.getAsync("key" + sent++, key -> database.query(), options).whenComplete((value, failure) -> {
            if (failure != null) {
                errors.add(failure);
                return;
            }
            answered++;
            slowest = Duration.ofNanos(Math.max(slowest.toNanos(), clock.nanoTime() - start));
        });
    }
}
