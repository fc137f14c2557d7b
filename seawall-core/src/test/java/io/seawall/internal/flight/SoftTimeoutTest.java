package io.seawall.internal.flight;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.ReadOptions;
import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.spi.Caller;
import io.seawall.spi.Caller.Pool.Usage;
import io.seawall.testing.fixture.Call;
import io.seawall.testing.fixture.Fleet.Node;
import io.seawall.testing.fixture.Gate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SoftTimeoutTest extends WaitingTestBase {
    private static final String SOFT = "soft-timeout=100ms";

    @Test
    void aSlowLoadsCallersGetTheFallbackAndTheLoadIsStored() {
        SeawallCache<String, String> cache = withFallback(node(SOFT));
        List<SlowRead> reads = reads(3, cache, PLAIN);
        passMillis(99);
        assertThat(reads).noneMatch(read -> read.result.isDone());

        passMillis(1);

        assertAllGot("fallback", reads);
        reads.get(0).load.complete("loaded");
        assertThat(cache.getIfPresent(KEY)).isEqualTo("loaded");
        assertThat(cache.stats().timeouts()).isEqualTo(3);
        assertThat(loading(reads)).hasSize(1);
    }

    @Test
    void aLoadThatEndsInTimeAnswersItsCaller() {
        SeawallCache<String, String> cache = withFallback(node(SOFT));
        SlowRead read = read(cache);
        passMillis(99);

        read.load.complete("loaded");
        passMillis(1);

        assertThat(read.result).isCompletedWithValue("loaded");
        assertThat(cache.stats().timeouts()).isZero();
    }

    @Test
    void theExpiredValueComesBeforeTheFallback() {
        SeawallCache<String, String> cache = expired(withFallback(node(SOFT, "max-stale=1m", "reload=caller")));
        SlowRead reload = read(cache);
        assertThat(reload.result).isNotDone();

        passMillis(100);

        assertThat(reload.result).isCompletedWithValue("expired");
        reload.load.complete("loaded");
        assertThat(cache.getIfPresent(KEY)).isEqualTo("loaded");
    }

    @ParameterizedTest
    @CsvSource({"before, true", "during, true", "during, false", "never, true"})
    void aValueThatWasInvalidatedOrIsPastMaxStaleIsNotServed(String invalidated, boolean sameNode) {
        String maxStale = invalidated.equals("never") ? "max-stale=1050ms" : "max-stale=1m";
        SeawallCache<String, String> cache = expired(withFallback(node(SOFT, maxStale, "reload=caller")));
        SeawallCache<String, String> writer = sameNode ? cache : cache();
        if (invalidated.equals("before")) {
            writer.invalidate(KEY);
        }
        SlowRead read = read(cache);
        if (invalidated.equals("during")) {
            writer.invalidate(KEY);
        }

        passMillis(100);

        assertThat(read.result).isCompletedWithValue("fallback");
    }

    @Test
    void withNothingToServeTheCallerWaitsAndLoadsOnItsOwnThread() {
        executor = background::add;
        SeawallCache<String, String> cache = cache(SOFT);
        Gate gate = fleet.gate();
        Call<String> call = fleet.call(() -> cache.get(KEY, key -> gate.pass("loaded")));
        gate.awaitArrivals(1);
        pass(5);

        gate.open();

        assertThat(call.result()).isEqualTo("loaded");
    }

    @Test
    void aPlainHoldersLoaderStaysOnItsThreadWithItsConnection() {
        SeawallCache<String, String> cache = expired(cache(SOFT, "max-stale=1m", "reload=background"));
        executor = task -> {
            throw new AssertionError("The loader left its thread");
        };

        assertThat(cache.get(KEY, key -> "own", HOLDER)).isEqualTo("own");
    }

    @Test
    void aHolderWhoseExpiredValueIsInvalidatedDoesNotWaitForALoadThatNeedsItsConnection() {
        SeawallCache<String, String> cache = expired(cache(SOFT, "max-stale=1m", "reload=caller"));
        FakePool pool = new FakePool(Usage.EXHAUSTED);
        List<CompletableFuture<String>> started = new ArrayList<>();
        CompletableFuture<String> read = cache.getAsync(
                KEY,
                key -> {
                    started.add(new CompletableFuture<>());
                    return started.get(started.size() - 1);
                },
                PLAIN.by(new Caller() {
                    @Override
                    public List<Pool> connections() {
                        return List.of(pool);
                    }

                    @Override
                    public boolean loaderFindsOwnConnection() {
                        return true;
                    }
                }));
        cache.invalidate(KEY);

        passMillis(100);

        assertThat(started).hasSize(2);
        started.get(0).completeExceptionally(new IllegalStateException("No connection"));
        started.get(1).complete("own");
        assertThat(read).isCompletedWithValue("own");
    }

    @Test
    void aBlockingCallersLoadRunsOnTheExecutor() {
        executor = background::add;
        SeawallCache<String, String> cache = withFallback(node(SOFT));
        Call<String> call = fleet.call(() -> cache.get(KEY)).awaitParked();

        passMillis(100);

        assertThat(call.result()).isEqualTo("fallback");
        runBackground();
        assertThat(cache.getIfPresent(KEY)).isEqualTo("v1");
    }

    @Test
    void getAllFallsBackForTheMissingKeysAndStoresOneBulkLoad() {
        executor = background::add;
        SeawallCache<String, String> cache = withFallback(node(SOFT));
        cache.put("a", "cached");
        List<Set<String>> batches = new CopyOnWriteArrayList<>();
        Call<Map<String, String>> call = fleet.call(() -> cache.getAll(List.of("a", "b", "c"), keys -> {
                    batches.add(keys);
                    return Map.of("b", "B", "c", "C");
                }))
                .awaitParked();

        passMillis(100);

        assertThat(call.result()).isEqualTo(Map.of("a", "cached", "b", "fallback", "c", "fallback"));
        runBackground();
        assertThat(batches).containsExactly(Set.of("b", "c"));
        assertThat(cache.getAll(List.of("b", "c"))).isEqualTo(Map.of("b", "B", "c", "C"));
    }

    @Test
    void aWriterHasNoSoftTimeout() {
        SlowRead writer = read(withFallback(node(SOFT)), WRITER);
        pass(5);

        writer.load.complete("own");

        assertThat(writer.result).isCompletedWithValue("own");
    }

    @Test
    void ofTheCallersThatHaveLeftOnlyOneStaysInTheFlight() {
        SeawallCache<String, String> cache = withFallback(node(SOFT));
        SlowRead first = read(cache);
        cache.invalidate(KEY);
        List<SlowRead> gone = reads(50, cache, PLAIN.storeIf(value -> false));
        passMillis(100);

        // Nobody may take this result, so each caller that is still there would now load.
        first.load.complete("old");
        gone.forEach(read -> read.load.complete("vetoed"));

        assertThat(loading(gone)).hasSize(1);
    }

    @Test
    void aLoadThatIsStillQueuedWhenItsCallerLeavesRunsAndIsStored() {
        Node node = node(builder -> {}, SOFT, "max-loads=1");
        SeawallCache<String, String> cache = withFallback(node.seawall());
        SlowRead busy = readSlowly(cache, "other");
        ReadOptions<String> oldSnapshot = PLAIN.since(clock.nanoTime());
        cache.invalidate(KEY);
        SlowRead queued =
                arrivingTogether(node, cache, List.of(oldSnapshot, PLAIN)).get(1);
        passMillis(100);
        assertThat(queued.result).isCompletedWithValue("fallback");

        busy.load.complete("any");
        queued.load.complete("loaded");

        assertThat(cache.getIfPresent(KEY)).isEqualTo("loaded");
    }

    private SeawallCache<String, String> expired(SeawallCache<String, String> cache) {
        cache.put(KEY, "expired");
        pass(101);
        return cache;
    }

    private SeawallCache<String, String> withFallback(Seawall node) {
        return node.cache("items", String.class, String.class)
                .fallback(key -> "fallback")
                .build(this::load);
    }
}
