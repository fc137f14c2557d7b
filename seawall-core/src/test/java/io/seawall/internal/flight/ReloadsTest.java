package io.seawall.internal.flight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.testing.fixture.SteppedTestBase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reloads that fail, hang or move to another thread. */
class ReloadsTest extends SteppedTestBase {

    @SuppressWarnings("ThreadLocalUsage")
    private final ThreadLocal<String> tenant = new ThreadLocal<>();

    @ParameterizedTest
    @CsvSource({"logical,none", "logical,all", "mutex,none", "mutex,all", "refresh-ahead,all"})
    void whileTheDatabaseFailsOldValuesAreServedAndRetriesBackOff(String strategy, String local) {
        SeawallCache<String, String> cache = cache("strategy=" + strategy, "local=" + local, "max-stale=30s");
        cache.get(KEY);
        pass(100);
        databaseDown = true;

        assertThat(readSteadily(cache, 10)).containsOnly("v1");
        assertThat(loads.get()).isBetween(8, 25);

        databaseDown = false;
        assertThat(readSteadily(cache, 2)).last().isEqualTo("v" + loads.get()).isNotEqualTo("v1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "all"})
    void pastMaxStaleTheFailureShows(String local) {
        SeawallCache<String, String> cache = cache("strategy=logical", "local=" + local, "max-stale=5s");
        cache.get(KEY);
        pass(100);
        databaseDown = true;
        assertThat(readSteadily(cache, 5)).containsOnly("v1");

        CompletableFuture<String> late = cache.getAsync(KEY);
        pass(2);
        runBackground();

        assertThat(late).isCompletedExceptionally();
        assertThatThrownBy(late::join).hasRootCauseMessage("The database is down");
    }

    @Test
    void maxStaleMayBeForever() {
        SeawallCache<String, String> cache = cache("strategy=logical", "max-stale=forever");
        cache.get(KEY);
        clock.advance(Duration.ofDays(2));

        assertThat(cache.get(KEY)).isEqualTo("v1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "all"})
    void whileThePoolIsFullReadersAreServedAndReloadingResumesAfter(String local) {
        SeawallCache<String, String> cache = cache("strategy=logical", "local=" + local);
        AtomicInteger refusals = new AtomicInteger();
        cache.get(KEY);
        pass(100);
        executor = task -> {
            refusals.incrementAndGet();
            throw new RejectedExecutionException("full");
        };

        assertThat(readSteadily(cache, 10)).containsOnly("v1");
        assertThat(refusals.get()).isBetween(8, 25);

        executor = background::add;
        assertThat(readSteadily(cache, 2)).last().isEqualTo("v2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "all"})
    void theAgeLimitHoldsThoughAReloadNeverReturns(String local) {
        SeawallCache<String, String> cache = cache("strategy=logical", "local=" + local, "max-stale=5s");
        cache.get(KEY);
        pass(100);
        assertThat(readSlowly(cache, KEY).loading).isTrue();
        passMillis(4_999);
        assertThat(cache.get(KEY)).isEqualTo("v1");
        passMillis(1);

        CompletableFuture<String> late = cache.getAsync(KEY);
        assertThat(late).isNotDone();
        pass(10);
        runBackground();
        assertThat(late).isCompletedWithValue("v2");
    }

    @Test
    void aStuckReloadMakesWayForAnother() {
        SeawallCache<String, String> cache = cache("strategy=logical");
        cache.get(KEY);
        pass(100);
        SlowRead stuck = readSlowly(cache, KEY);

        assertThat(readSteadily(cache, 70)).startsWith("v1").endsWith("v2");
        stuck.load.complete("stuck");
        assertThat(cache.get(KEY)).isEqualTo("v2");
    }

    @Test
    void byDefaultAReloadStaysOnItsCallersThread() {
        SeawallCache<String, String> cache = cache("max-stale=1m");
        cache.get(KEY);
        pass(100);
        tenant.set("north");

        assertThat(cache.get(KEY, key -> tenant.get())).isEqualTo("north");
        assertThat(background).isEmpty();
    }

    @Test
    void theCarrierTakesTheReadersContextToLoadersOnTheExecutor() {
        Seawall node = node(builder -> builder.contextCarrier(this::carryTenant), "strategy=refresh-ahead")
                .seawall();
        SeawallCache<String, String> cache =
                node.cache("items", String.class, String.class).build(key -> tenant.get());
        cache.put("single", "old");
        cache.put("bulk", "old");
        pass(80);

        tenant.set("north");
        cache.get("single");
        tenant.set("south");
        cache.getAll(List.of("bulk"), keys -> Map.of("bulk", tenant.get()));
        tenant.set("west");
        CompletableFuture<String> cold = cache.getAsync("cold");
        tenant.remove();
        runBackground();

        assertThat(cache.get("single")).isEqualTo("north");
        assertThat(cache.get("bulk")).isEqualTo("south");
        assertThat(cold).isCompletedWithValue("west");
    }

    private Runnable carryTenant(Runnable task) {
        String carried = tenant.get();
        return () -> {
            tenant.set(carried);
            try {
                task.run();
            } finally {
                tenant.remove();
            }
        };
    }

    /** Reads every 10 ms. */
    private List<String> readSteadily(SeawallCache<String, String> cache, int seconds) {
        List<String> values = new ArrayList<>();
        for (int i = 0; i < seconds * 100; i++) {
            values.add(cache.get(KEY));
            runBackground();
            passMillis(10);
        }
        return values;
    }
}
