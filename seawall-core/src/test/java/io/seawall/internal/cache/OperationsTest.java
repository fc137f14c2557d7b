package io.seawall.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.seawall.CacheStats;
import io.seawall.OverloadedException;
import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.SeawallException;
import io.seawall.SettingsException;
import io.seawall.Strategy;
import io.seawall.testing.fixture.Call;
import io.seawall.testing.fixture.Fault;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.Link;
import io.seawall.testing.fixture.SteppedTestBase;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The operations beside {@code get}, and how callers leave. */
class OperationsTest extends SteppedTestBase {

    @ParameterizedTest
    @ValueSource(strings = {"none", "all"})
    void getIfPresentNeverLoadsWaitsOrServesAnOldValue(String local) {
        SeawallCache<String, String> cache = cache("strategy=logical", "local=" + local);
        SlowRead holder = readSlowly(cache, KEY);
        assertThat(cache.getIfPresent(KEY)).isNull();
        holder.load.complete("loaded");
        assertThat(cache.getIfPresent(KEY)).isEqualTo("loaded");

        pass(100);

        assertThat(cache.getIfPresent(KEY)).isNull();
        assertThat(background).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "all"})
    void refreshLoadsNowWhileOthersGetTheOldValue(String local) {
        SeawallCache<String, String> other = cache("local=" + local);
        SeawallCache<String, String> cache = node("local=" + local)
                .cache("items", String.class, String.class)
                .build(key -> other.get(key) + "+");
        cache.put(KEY, "old");
        cache.get(KEY);

        assertThat(cache.refresh(KEY)).isEqualTo("old+");
        assertThat(cache.get(KEY)).isEqualTo("old+");
        assertThat(other.get(KEY)).isEqualTo("old+");
    }

    @Test
    void aFailedRefreshThrowsAndKeepsTheValue() {
        SeawallCache<String, String> cache = cache();
        cache.get(KEY);
        databaseDown = true;

        assertThatThrownBy(() -> cache.refresh(KEY)).hasMessage("The database is down");
        assertThat(cache.get(KEY)).isEqualTo("v1");
    }

    @Test
    void refreshDoesNotAcceptALoadThatBeganBeforeIt() {
        SeawallCache<String, String> cache = cache();
        SlowRead earlier = readSlowly(cache, KEY);
        Call<String> refreshed = fleet.call(() -> cache.refresh(KEY)).awaitParked();

        earlier.load.complete("earlier");

        assertThat(refreshed.result()).isEqualTo("v1");
    }

    @Test
    void getAsyncLoadsOnTheExecutorAndAnswersAHitAtOnce() {
        SeawallCache<String, String> cache = cache();

        CompletableFuture<String> miss = cache.getAsync(KEY);
        assertThat(loads).hasValue(0);
        runBackground();

        assertThat(miss).isCompletedWithValue("v1");
        assertThat(cache.getAsync(KEY)).isCompletedWithValue("v1");
    }

    @Test
    void cancellingOneAsynchronousReadLeavesItsLoadToTheOthers() {
        SeawallCache<String, String> cache = cache();
        SlowRead first = readSlowly(cache, KEY);
        CompletableFuture<String> second = cache.getAsync(KEY);

        first.result.cancel(true);
        first.load.complete("loaded");

        assertThat(second).isCompletedWithValue("loaded");
    }

    @Test
    void anAsynchronousReadThatTheExecutorRefusesFailsAndFreesTheKey() {
        SeawallCache<String, String> cache = cache("max-loads=1");
        executor = task -> {
            throw new RejectedExecutionException("full");
        };

        assertThatThrownBy(cache.getAsync(KEY)::join).hasCauseInstanceOf(OverloadedException.class);
        assertThat(cache.get(KEY)).isEqualTo("v1");
    }

    @Test
    void reconfigureReplacesTheLiveLayerAndRefusesABadOneWhole() {
        Seawall node = node();
        SeawallCache<String, String> cache = cacheOn(node);
        node.reconfigure(Map.of("caches.items.strategy", "logical", "caches.items.ttl", "5s"));
        assertThatThrownBy(() -> node.reconfigure(Map.of("caches.items.ttl", "1h", "caches.items.jiter", "0")))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining("jiter");
        cache.get(KEY);
        pass(5);
        assertThat(cache.get(KEY)).isEqualTo("v1");
        runBackground();
        pass(5);

        node.reconfigure(Map.of());

        assertThat(cache.settings().strategy()).isEqualTo(Strategy.AUTO);
        assertThat(cache.get(KEY)).isEqualTo("v3");
    }

    @Test
    void turningCopiesOffDropsThoseHeld() {
        Seawall node = node("local=all");
        SeawallCache<String, String> cache = cacheOn(node);
        cache.get(KEY);
        assertThat(cache.stats().localCopies()).isOne();

        node.reconfigure(Map.of("defaults.local", "none"));
        cache.get(KEY);

        assertThat(cache.stats().localCopies()).isZero();
        assertThat(cache.stats().localHits()).isZero();
    }

    @Test
    void statsCountEachReadOnce() {
        SeawallCache<String, String> cache = cache("local=all");
        SlowRead loader = readSlowly(cache, KEY);
        cache.getAsync(KEY);
        pass(2);
        loader.load.complete("loaded");
        cache.get(KEY);
        cache().put("stored", "elsewhere");
        cache.getAll(List.of(KEY, "stored", "a", "b"), keys -> Map.of());
        SlowRead overtaken = readSlowly(cache, "changed");
        cache.invalidate("changed");
        overtaken.load.complete("old");
        readSlowly(cache, "failing").load.completeExceptionally(new IOException("failed"));

        CacheStats stats = cache.stats();

        assertThat(stats.localHits()).isEqualTo(2);
        assertThat(stats.storeHits()).isOne();
        assertThat(stats.misses()).isEqualTo(6);
        assertThat(stats.waits()).isOne();
        assertThat(stats.loads()).isEqualTo(4);
        assertThat(stats.loadFailures()).isOne();
        assertThat(stats.loadTime()).hasSeconds(2);
        assertThat(stats.refusedFills()).isOne();
    }

    @Test
    void anInterruptedWaiterLeavesWithItsFlagSetAndTheLoadGoesOn() {
        SeawallCache<String, String> cache = cache();
        SlowRead holder = readSlowly(cache, KEY);

        Thread.currentThread().interrupt();
        Throwable failure = catchThrowable(() -> cache.get(KEY));

        assertThat(Thread.interrupted()).isTrue();
        assertThat(failure).isInstanceOf(SeawallException.class).hasCauseInstanceOf(InterruptedException.class);
        holder.load.complete("loaded");
        assertThat(cache.get(KEY)).isEqualTo("loaded");
    }

    @Test
    void anInterruptedLoaderHandsTheLoadToAWaiterInsteadOfFailingIt() {
        SeawallCache<String, String> cache = cache();
        AtomicReference<CompletableFuture<String>> waiter = new AtomicReference<>();

        Throwable failure = catchThrowable(() -> cache.get(KEY, key -> {
            waiter.set(fleet.call(() -> cache.getAsync(KEY)).result());
            throw new InterruptedException();
        }));

        assertThat(Thread.interrupted()).isTrue();
        assertThat(failure).hasCauseInstanceOf(InterruptedException.class);
        runBackground();
        assertThat(waiter.get()).isCompletedWithValue("v1");
    }

    @Test
    void aCallerInterruptedInTheQueueForAPermitStrandsNobody() {
        SeawallCache<String, String> cache = cache("max-loads=1");
        SlowRead holder = readSlowly(cache, "other");
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> cache.get(KEY)).isInstanceOf(SeawallException.class);
        assertThat(Thread.interrupted()).isTrue();
        CompletableFuture<String> next = cache.getAsync(KEY);

        holder.load.complete("loaded");
        runBackground();

        assertThat(next).isCompletedWithValue("v1");
    }

    @Test
    void closeFailsItsWaitersAndFreesItsLeases() {
        Seawall node = node();
        SeawallCache<String, String> cache = cacheOn(node);
        readSlowly(cache, KEY);
        CompletableFuture<String> here = cache.getAsync(KEY);
        CompletableFuture<String> elsewhere = cache().getAsync(KEY);

        node.close();
        runBackground();

        assertThat(here).isCompletedExceptionally();
        assertThat(elsewhere).isCompletedWithValue("v1");
    }

    @Test
    void closeWaitsForAValueOnItsWayToTheStore() {
        Fleet.Node node = node(builder -> {});
        Fault slowFill = node.link().commands(Link.Op.FILL).hold();
        assertThat(node.cache(this::load).get(KEY)).isEqualTo("v1");

        Call<Object> closing =
                fleet.call(Executors.callable(node.seawall()::close)).awaitParked();
        assertThat(closing.isDone()).isFalse();
        slowFill.end();
        closing.result();

        assertThat(cache().getIfPresent(KEY)).isEqualTo("v1");
    }

    @Test
    void aClosedNodeRefusesEveryOperation() {
        Seawall node = node("local=all");
        SeawallCache<String, String> cache = cacheOn(node);
        cache.get(KEY);
        node.close();

        List<Runnable> operations = List.of(
                () -> cache.get(KEY),
                () -> cache.getIfPresent(KEY),
                () -> cache.getAll(List.of(KEY)),
                () -> cache.getAsync(KEY).join(),
                () -> cache.refresh(KEY),
                () -> cache.put(KEY, "new"),
                () -> cache.invalidate(KEY),
                cache::clear,
                () -> cacheOn(node));
        assertThat(operations)
                .allSatisfy(operation -> assertThatThrownBy(operation::run).hasMessageContaining("closed"));
    }
}
