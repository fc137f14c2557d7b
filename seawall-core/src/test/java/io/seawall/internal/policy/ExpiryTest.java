package io.seawall.internal.policy;

import static io.seawall.testing.fixture.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.Loader;
import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.testing.fixture.SteppedTestBase;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How long what is stored lives. */
class ExpiryTest extends SteppedTestBase {

    @ParameterizedTest
    @ValueSource(strings = {"load", "bulk", "put", "refresh", "reload"})
    void aCachesOwnTtlWinsOnEveryPath(String path) {
        Seawall node = node(builder -> builder.settings(Map.of("caches.items.ttl", "20s")), "strategy=refresh-ahead")
                .seawall();
        SeawallCache<String, String> cache = cacheOn(node);
        switch (path) {
            case "load" -> cache.get(KEY);
            case "bulk" -> cache.getAll(List.of(KEY), keys -> Map.of(KEY, "bulk"));
            case "put" -> cache.put(KEY, "put");
            case "refresh" -> cache.refresh(KEY);
            default -> {
                cache.get(KEY);
                pass(16);
                cache.get(KEY);
                runBackground();
            }
        }

        assertLivesFor(cache, 20);
        assertThat(cache.settings().ttl()).hasSeconds(20);
        assertThat(node.cache("other", Long.class, Long.class)
                        .build()
                        .settings()
                        .ttl())
                .hasSeconds(100);
    }

    @Test
    void jitterSpreadsTheExpiriesOfKeysLoadedTogether() {
        SeawallCache<String, String> cache = cache("jitter=10%");
        List<String> keys = IntStream.range(0, 2_000).mapToObj(i -> "k" + i).toList();
        cache.getAll(keys, wanted -> wanted.stream().collect(Collectors.toMap(key -> key, key -> "v")));
        passMillis(99_999);

        long alive = keys.size();
        assertThat(present(cache, keys)).isEqualTo(alive);
        for (int second = 0; second < 10; second++) {
            passMillis(second == 0 ? 1_001 : 1_000);
            long now = present(cache, keys);
            assertThat(alive - now).isBetween(140L, 260L);
            alive = now;
        }
        assertThat(alive).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"mutex", "logical"})
    void thatThereIsNoneIsKeptForTheNullTtl(String strategy) {
        SeawallCache<String, String> cache = cache("strategy=" + strategy);
        assertThat(cache.get(KEY, key -> null)).isNull();
        pass(29);
        assertThat(cache("strategy=" + strategy).get(KEY)).isNull();
        pass(1);

        assertThat(cache.get(KEY)).isEqualTo("v1");
    }

    @Test
    void aNullTtlOfZeroKeepsNoNulls() {
        SeawallCache<String, String> cache = cache("null-ttl=0");
        cache.put(KEY, "old");
        cache.put(KEY, null);

        assertThat(cache.get(KEY, key -> null)).isNull();
        assertThat(cache.get(KEY)).isEqualTo("v1");
    }

    @Test
    void aTtlFromTheValueReplacesTtlAndJitter() {
        SeawallCache<String, String> cache = ownTtlCache();

        cache.get(KEY, key -> "7");
        assertLivesFor(cache, 7);
        cache.put(KEY, "500");
        assertLivesFor(cache, 500);
    }

    @Test
    void aValueWithNoLifeLeftIsReturnedButNotStored() {
        SeawallCache<String, String> cache = ownTtlCache();

        assertThat(cache.get(KEY, key -> "-1")).isEqualTo("-1");
        assertThat(cache.getIfPresent(KEY)).isNull();
        cache.put(KEY, "50");
        cache.put(KEY, "0");
        assertThat(cache.getIfPresent(KEY)).isNull();
    }

    @ParameterizedTest
    @CsvSource({"invalidate,mutex", "clear,mutex", "invalidate,logical", "clear,logical"})
    void whatIsLoadedSoonAfterAChangeLivesOnlyUntilTheSettleTimeEnds(String change, String strategy) {
        SeawallCache<String, String> writer = cache("settle=5s", "strategy=" + strategy);
        SeawallCache<String, String> reader = cache("settle=5s", "strategy=" + strategy, "local=all");
        if (change.equals("clear")) {
            writer.clear();
        } else {
            writer.invalidate(KEY);
        }
        pass(2);

        assertThat(reader.get(KEY, key -> "lagging")).isEqualTo("lagging");
        passMillis(2_999);
        assertThat(reader.get(KEY)).isEqualTo("lagging");
        passMillis(1);
        assertThat(reader.get(KEY)).isEqualTo("v1");
        assertLivesFor(reader, 100);
    }

    @Test
    void aLoadThatBeganWithinTheSettleTimeAndEndedAfterItIsNotKept() {
        SeawallCache<String, String> cache = cache("settle=5s");
        cache.invalidate(KEY);
        SlowRead slow = readSlowly(cache, KEY);
        pass(6);
        slow.load.complete("lagging");

        assertThat(slow.result).isCompletedWithValue("lagging");
        assertThat(cache.get(KEY)).isEqualTo("v1");
    }

    @Test
    void anIdleCacheKeepsNothingPerKeyAndLoadsNothing() {
        SeawallCache<String, String> cache = cache("strategy=refresh-ahead", "local=all");
        int timers = clock.pendingTimers();
        WeakReference<Object> loader = readOnce(cache, 20_000);
        // The node's two timers for reporting its reads are all that 20,000 keys may add.
        assertThat(clock.pendingTimers()).isLessThanOrEqualTo(timers + 2);

        pass(1_000);

        assertThat(background).isEmpty();
        assertThat(loads).hasValue(20_000);
        assertThat(cache.stats().localCopies()).isZero();
        await().until(() -> {
            System.gc();
            return loader.get() == null;
        });
    }

    private WeakReference<Object> readOnce(SeawallCache<String, String> cache, int keys) {
        Loader<String, String> loader = this::load;
        IntStream.range(0, keys).forEach(i -> cache.get("k" + i, loader));
        return new WeakReference<>(loader);
    }

    private SeawallCache<String, String> ownTtlCache() {
        return node("jitter=50%")
                .cache("tokens", String.class, String.class)
                .ttl(value -> Duration.ofSeconds(Long.parseLong(value)))
                .build();
    }

    private void assertLivesFor(SeawallCache<String, String> cache, long seconds) {
        passMillis(seconds * 1_000 - 1);
        assertThat(cache.getIfPresent(KEY)).isNotNull();
        passMillis(1);
        assertThat(cache.getIfPresent(KEY)).isNull();
    }

    private static long present(SeawallCache<String, String> cache, List<String> keys) {
        return keys.stream().filter(key -> cache.getIfPresent(key) != null).count();
    }
}
