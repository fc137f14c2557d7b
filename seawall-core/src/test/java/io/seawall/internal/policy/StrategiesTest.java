package io.seawall.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.SeawallCache;
import io.seawall.testing.fixture.Call;
import io.seawall.testing.fixture.SteppedTestBase;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each strategy does on a miss, late in a value's life, and past its TTL. */
class StrategiesTest extends SteppedTestBase {

    @ParameterizedTest
    @ValueSource(strings = {"mutex", "refresh-ahead", "logical", "auto"})
    void onAMissOneLoadsAndTheOthersWait(String strategy) {
        SeawallCache<String, String> first = cache("strategy=" + strategy);
        SlowRead holder = readSlowly(first, KEY);
        List<SlowRead> others = List.of(readSlowly(first, KEY), readSlowly(cache("strategy=" + strategy), KEY));
        assertThat(others).noneMatch(read -> read.result.isDone());

        holder.load.complete("loaded");

        assertThat(others).allSatisfy(read -> {
            assertThat(read.result).isCompletedWithValue("loaded");
            assertThat(read.loading).isFalse();
        });
    }

    @Test
    void underPlainARefreshWaitsForTheLeaseAndIsStored() {
        SlowRead holder = readSlowly(cache("strategy=plain"), KEY);
        SeawallCache<String, String> other = cache("strategy=plain");
        Call<String> refresh = fleet.call(() -> other.refresh(KEY)).awaitParked();

        holder.load.complete("begun before the refresh");

        assertThat(refresh.result()).isEqualTo("v1");
        assertThat(other.get(KEY)).isEqualTo("v1");
    }

    @Test
    void underPlainANodeThatIsRefusedTheLeaseLoadsWithoutStoring() {
        SlowRead holder = readSlowly(cache("strategy=plain"), KEY);
        SeawallCache<String, String> other = cache("strategy=plain");

        assertThat(other.get(KEY)).isEqualTo("v1");
        assertThat(other.getIfPresent(KEY)).isNull();

        holder.load.complete("leased");
        assertThat(other.get(KEY)).isEqualTo("leased");
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "mutex", "logical", "auto"})
    void onlyRefreshAheadReloadsEarly(String strategy) {
        SeawallCache<String, String> cache = cache("strategy=" + strategy);
        cache.get(KEY);
        pass(99);

        assertThat(cache.get(KEY)).isEqualTo("v1");
        runBackground();
        assertThat(loads).hasValue(1);
    }

    @ParameterizedTest
    @CsvSource({"plain,none", "mutex,none", "mutex,all", "refresh-ahead,none", "refresh-ahead,all", "auto,none"})
    void pastItsTtlAValueIsAMiss(String strategy, String local) {
        SeawallCache<String, String> cache = cache("strategy=" + strategy, "local=" + local);
        cache.get(KEY);
        passMillis(99_999);
        assertThat(cache.getIfPresent(KEY)).isEqualTo("v1");
        passMillis(1);

        assertThat(cache.get(KEY)).isEqualTo("v2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "all"})
    void refreshAheadMakesOneEarlyReloadThatNoReaderWaitsFor(String local) {
        SeawallCache<String, String> first = cache("strategy=refresh-ahead", "local=" + local);
        SeawallCache<String, String> second = cache("strategy=refresh-ahead", "local=" + local);
        first.get(KEY);
        passMillis(74_999);
        first.get(KEY);
        assertThat(background).isEmpty();
        passMillis(1);

        assertThat(Stream.of(first, second, first, second).map(cache -> cache.get(KEY)))
                .containsOnly("v1");
        runBackground();

        assertThat(Stream.of(first, second).map(cache -> cache.get(KEY))).containsOnly("v2");
        assertThat(loads).hasValue(2);
    }

    @Test
    void withReloadOnTheCallerOnlyThatReaderWaits() {
        SeawallCache<String, String> cache = cache("strategy=refresh-ahead", "reload=caller");
        cache.get(KEY);
        pass(80);

        SlowRead reloader = readSlowly(cache, KEY);
        assertThat(reloader.result).isNotDone();
        assertThat(cache.getAsync(KEY)).isCompletedWithValue("v1");

        reloader.load.complete("reloaded");
        assertThat(reloader.result).isCompletedWithValue("reloaded");
    }

    @Test
    void aCallerWhoseEarlyReloadFailsGetsTheCachedValue() {
        SeawallCache<String, String> cache = cache("strategy=refresh-ahead", "reload=caller");
        cache.get(KEY);
        pass(80);
        databaseDown = true;

        assertThat(cache.get(KEY)).isEqualTo("v1");
        assertThat(cache.stats().loadFailures()).isOne();
    }

    @Test
    void aSlowLoadIsRepeatedSooner() {
        SeawallCache<String, String> cache = cache("strategy=refresh-ahead");
        SlowRead slow = readSlowly(cache, KEY);
        pass(30);
        slow.load.complete("slow");
        pass(69);

        assertThat(cache.get(KEY)).isEqualTo("slow");
        runBackground();
        assertThat(loads).hasValue(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "all"})
    void underLogicalEveryoneGetsTheOldValueWhileOneLoadRuns(String local) {
        SeawallCache<String, String> first = cache("strategy=logical", "local=" + local);
        SeawallCache<String, String> second = cache("strategy=logical", "local=" + local);
        first.get(KEY);
        pass(3_000);

        assertThat(Stream.of(first, second, first, second).map(cache -> cache.get(KEY)))
                .containsOnly("v1");
        assertThat(first.stats().staleServed()).isEqualTo(2);
        runBackground();

        assertThat(Stream.of(first, second).map(cache -> cache.get(KEY))).containsOnly("v2");
        assertThat(loads).hasValue(2);
    }

    @Test
    void nodesMayDisagreeAboutTheStrategy() {
        SeawallCache<String, String> logical = cache("strategy=logical");
        SeawallCache<String, String> mutex = cache("strategy=mutex");
        logical.get(KEY);
        pass(101);

        SlowRead strict = readSlowly(mutex, KEY);
        assertThat(strict.result).isNotDone();
        assertThat(logical.get(KEY)).isEqualTo("v1");
        strict.load.complete("new");
        runBackground();

        assertThat(logical.get(KEY)).isEqualTo("new");
        assertThat(loads).hasValue(1);
    }
}
