package io.seawall.internal.flight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.OverloadedException;
import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.WaitTimeoutException;
import io.seawall.testing.fixture.SteppedTestBase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code max-wait}, {@code on-timeout}, the fallback and {@code max-loads}. */
class WaitLimitsTest extends SteppedTestBase {

    @Test
    void withNoHistoryAWaiterTakesTheLeaseOverAfterMaxWaitAndStoresItsResult() {
        SlowRead holder = readSlowly(cache(), KEY);
        SeawallCache<String, String> other = cache("max-wait=2s");
        List<CompletableFuture<String>> waiters =
                List.of(other.getAsync(KEY), other.getAsync(KEY), other.getAsync(KEY));
        passMillis(1_999);
        assertThat(background).isEmpty();

        passMillis(1);
        runBackground();

        assertThat(waiters).allSatisfy(waiter -> assertThat(waiter).isCompletedWithValue("v1"));
        holder.load.complete("late");
        assertThat(holder.result).isCompletedWithValue("late");
        assertThat(other.getIfPresent(KEY)).isEqualTo("v1");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void onTimeoutFailFailsTheWaiterAndNotTheLoad(boolean sameNode) {
        SeawallCache<String, String> cache = cache("max-wait=2s", "on-timeout=fail");
        SlowRead holder = readSlowly(sameNode ? cache : cache(), KEY);
        CompletableFuture<String> early = cache.getAsync(KEY);
        pass(1);
        CompletableFuture<String> late = cache.getAsync(KEY);
        pass(1);

        assertFailed(early, WaitTimeoutException.class, "max-wait");
        assertThat(cache.stats().timeouts()).isOne();
        holder.load.complete("loaded");
        assertThat(List.of(holder.result, late))
                .allSatisfy(read -> assertThat(read).isCompletedWithValue("loaded"));
    }

    @Test
    void theFallbackReplacesBothTimeoutsAndIsNeverStored() {
        SeawallCache<String, String> cache = withFallback("max-wait=2s", "on-timeout=fail", "max-loads=1");
        SlowRead holder = readSlowly(cache, KEY);
        CompletableFuture<String> forLoad = cache.getAsync(KEY);
        CompletableFuture<String> forPermit = cache.getAsync("other");
        pass(2);

        assertThat(forLoad).isCompletedWithValue("no key");
        assertThat(forPermit).isCompletedWithValue("no other");
        holder.load.complete("loaded");
        assertThat(cache.get(KEY)).isEqualTo("loaded");
        assertThat(cache.get("other")).isEqualTo("v1");
    }

    @Test
    void theFallbackDoesNotHideALoadersFailure() {
        databaseDown = true;

        assertThatThrownBy(() -> withFallback().get(KEY)).hasMessage("The database is down");
    }

    @Test
    void loadsBeyondTheCapWaitTheirTurn() {
        SeawallCache<String, String> cache = cache("max-loads=2");
        List<SlowRead> reads =
                Stream.of("a", "b", "c", "d").map(key -> readSlowly(cache, key)).toList();
        assertThat(reads).extracting(read -> read.loading).containsExactly(true, true, false, false);

        reads.get(1).load.completeExceptionally(new IOException("failed"));
        runBackground();

        assertThat(reads).extracting(read -> read.loading).containsExactly(true, true, true, false);
    }

    @Test
    void noPermitInTimeFailsEvenUnderOnTimeoutLoad() {
        SeawallCache<String, String> cache = cache("max-loads=1", "max-wait=2s", "on-timeout=load");
        cache.put("cached", "hit");
        readSlowly(cache, KEY);
        CompletableFuture<String> queued = cache.getAsync("other");
        pass(2);

        assertFailed(queued, OverloadedException.class, "max-loads");
        assertThat(cache.get("cached")).isEqualTo("hit");
    }

    @Test
    void aCallerWithoutAPermitHoldsNoLeaseAndOneThatWaitsHoldsNoPermit() {
        SeawallCache<String, String> busy = cache("max-loads=1");
        SeawallCache<String, String> other = cache("max-loads=1");
        readSlowly(busy, KEY);
        CompletableFuture<String> queued = busy.getAsync("next");
        readSlowly(other, KEY);

        assertThat(other.get("next")).isEqualTo("v1");
        pass(10);
        assertThat(queued).isCompletedWithValue("v1");
    }

    @Test
    void nestedLoadsInheritThePermit() {
        SeawallCache<String, String> cache = cache("max-loads=1");

        String value = cache.get(KEY, key -> cache.get("inner") + cache.getAll(List.of("a"), keys -> Map.of("a", "1")));

        assertThat(value).isEqualTo("v1{a=1}");
    }

    @Test
    void theAsynchronousReadsOfOneLoaderAreLimitedUnderAuto() {
        SeawallCache<String, String> cache = cache();

        cache.get(KEY, key -> {
            for (int i = 0; i < 100; i++) {
                readSlowly(cache, "part " + i);
            }
            return "whole";
        });

        assertThat(cache.stats().queuedLoads()).isEqualTo(100 - cache.stats().loadLimit());
    }

    @Test
    void nestedAsynchronousLoadsBorrowThePermitOneAtATime() {
        SeawallCache<String, String> cache = cache("max-loads=1");

        String value = cache.get(KEY, key -> {
            SlowRead first = readSlowly(cache, "a");
            SlowRead second = readSlowly(cache, "b");
            assertThat(List.of(first.loading, second.loading)).containsExactly(true, false);
            first.load.complete("1");
            runBackground();
            second.load.complete("2");
            return first.result.getNow("none") + second.result.getNow("none");
        });

        assertThat(value).isEqualTo("12");
    }

    @Test
    void aBulkLoadTakesOnePermit() {
        SeawallCache<String, String> cache = cache("max-loads=2");
        List<SlowRead> meanwhile = new ArrayList<>();

        cache.getAll(List.of("a", "b", "c"), keys -> {
            // From another thread, since this one would lend its permit.
            CompletableFuture.runAsync(() -> {
                        meanwhile.add(readSlowly(cache, "d"));
                        meanwhile.add(readSlowly(cache, "e"));
                    })
                    .join();
            assertThat(keys).hasSize(3);
            assertThat(meanwhile).extracting(read -> read.loading).containsExactly(true, false);
            return Map.of();
        });
        runBackground();

        assertThat(meanwhile).allMatch(read -> read.loading);
    }

    @Test
    void raisingTheCapAdmitsThoseWhoWait() {
        Seawall node = node("max-loads=1");
        readSlowly(cacheOn(node), KEY);
        SlowRead queued = readSlowly(cacheOn(node), "other");
        assertThat(queued.loading).isFalse();

        node.reconfigure(Map.of("defaults.max-loads", 2));
        runBackground();

        assertThat(queued.loading).isTrue();
    }

    private SeawallCache<String, String> withFallback(String... defaults) {
        return node(defaults)
                .cache("items", String.class, String.class)
                .fallback(key -> "no " + key)
                .build(this::load);
    }

    private static void assertFailed(CompletableFuture<?> read, Class<?> failure, String fix) {
        assertThat(read).isCompletedExceptionally();
        assertThatThrownBy(read::join).cause().isInstanceOf(failure).hasMessageContaining(fix);
    }
}
