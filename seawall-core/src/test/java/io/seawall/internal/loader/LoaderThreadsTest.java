package io.seawall.internal.loader;

import static io.seawall.testing.fixture.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.Loader;
import io.seawall.SeawallCache;
import io.seawall.testing.fixture.Backend;
import io.seawall.testing.fixture.Call;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.FleetTestBase;
import io.seawall.testing.fixture.Gate;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What loaders may do on their threads, and what those threads hold meanwhile. */
class LoaderThreadsTest extends FleetTestBase {

    LoaderThreadsTest() {
        super(Fleet.on(Backend.MEMORY));
    }

    @Test
    void aLoaderMayReadAnotherKey() {
        SeawallCache<String, String> cache = newCache();
        assertThat(cache.get("outer", key -> cache.get(KEY) + "!")).isEqualTo("v1!");
        assertThat(cache.getIfPresent(KEY)).isEqualTo("v1");
    }

    @Test
    void aLoaderThatReadsItsOwnKeyFailsAtOnce() {
        SeawallCache<String, String> cache = newCache();
        assertThat(fleet.call(() -> cache.get(KEY, cache::get)).failure())
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll(KEY, Fleet.CACHE, "same key");
    }

    @ParameterizedTest
    @ValueSource(strings = {"load", "fail"})
    void twoLoadersThatRecurseThroughEachOtherFailQuickly(String onTimeout) {
        fleet.set("defaults.on-timeout", onTimeout).set("defaults.max-wait", "2s");
        SeawallCache<String, String> cache = newCache();
        Gate bothLoading = fleet.gate();
        CountDownLatch bothNested = new CountDownLatch(2);
        Loader<String, String> crosswise = new Loader<>() {
            @Override
            public String load(String key) throws InterruptedException {
                String other = bothLoading.pass(key.equals("a") ? "b" : "a");
                bothNested.countDown();
                return cache.get(other, this);
            }
        };
        List<Call<String>> calls = Stream.of("a", "b")
                .map(key -> fleet.call(() -> cache.get(key, crosswise)))
                .toList();
        bothLoading.awaitArrivals(2);
        bothLoading.open();
        await().until(() -> bothNested.getCount() == 0);
        calls.forEach(Call::awaitParked);

        fleet.pass(Duration.ofMillis(100));

        assertThat(calls).allSatisfy(call -> assertThat(call.failure()).hasMessageContaining("same key"));
    }

    @Test
    @SuppressWarnings("deprecation") // Thread.threadId needs JDK 19.
    void neitherALoaderNorAWaiterBlocksWhileHoldingALock() {
        fleet.set("defaults.max-loads", "1");
        SeawallCache<String, String> cache = newCache();
        Gate gate = fleet.gate();
        Set<Long> threads = ConcurrentHashMap.newKeySet();
        for (String key : List.of("loading", "loading", "waiting for a permit")) {
            fleet.call(() -> {
                        threads.add(Thread.currentThread().getId());
                        return cache.get(key, row.behind(gate));
                    })
                    .awaitParked();
        }
        gate.awaitArrivals(1);

        long[] ids = threads.stream().mapToLong(Long::longValue).toArray();
        ThreadInfo[] blocked = ManagementFactory.getThreadMXBean().getThreadInfo(ids, true, true);
        assertThat(blocked).hasSize(3).allSatisfy(thread -> {
            assertThat(thread.getLockedMonitors()).isEmpty();
            assertThat(thread.getLockedSynchronizers()).isEmpty();
        });
    }

    // On JDK 17 the build reports this case as skipped.
    @Test
    @EnabledForJreRange(min = JRE.JAVA_21, disabledReason = "Virtual threads need JDK 21")
    void thousandsOfVirtualThreadsLoadAndWaitAtOnce() throws Exception {
        fleet.set("defaults.max-loads", "2000");
        SeawallCache<String, String> cache = newCache();
        Gate gate = fleet.gate();
        ExecutorService virtual = (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        try {
            List<Future<String>> reads = IntStream.range(0, 6_000)
                    .mapToObj(i -> virtual.submit(() -> cache.get("key" + i / 3, row.behind(gate))))
                    .toList();

            // Far more than there can be carrier threads, so none is pinned.
            gate.awaitArrivals(2_000);
            gate.open();
            for (Future<String> read : reads) {
                assertThat(read.get()).isEqualTo("v1");
            }
            assertThat(row.loads()).isEqualTo(2_000);
        } finally {
            virtual.shutdownNow();
        }
    }
}
