package io.seawall.internal.loader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.seawall.ReadOptions;
import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.spi.Caller;
import io.seawall.testing.fixture.Call;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.Gate;
import io.seawall.testing.fixture.Link;
import io.seawall.testing.fixture.SteppedTestBase;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What callers of a cache see of its load limit. */
class LoadLimitTest extends SteppedTestBase {

    LoadLimitTest() {
        executor = Runnable::run;
    }

    @Test
    void aNumberIsAHardCapForHoldersAndPrivateLoadsToo() {
        SeawallCache<String, String> cache = cache("max-loads=3");
        SimulatedDatabase database = new SimulatedDatabase(clock);
        database.takes(50);
        List<ReadOptions<String>> callers = List.of(
                ReadOptions.defaults(),
                ReadOptions.<String>defaults().storeIf(value -> false),
                ReadOptions.<String>defaults().by(new Holder(false)),
                ReadOptions.<String>defaults().by(new Holder(true)));
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();

        List<CompletableFuture<String>> reads = IntStream.range(0, 200)
                .mapToObj(i -> cache.getAsync(
                        "key" + i / 2,
                        key -> {
                            most.accumulateAndGet(running.incrementAndGet(), Math::max);
                            return database.query().whenComplete((row, failure) -> running.decrementAndGet());
                        },
                        callers.get(i / 2 % callers.size())))
                .toList();
        pass(5);

        assertThat(reads).allSatisfy(read -> assertThat(read).isCompletedWithValue("row"));
        assertThat(most).hasValue(3);
        assertThat(cache.stats().loads())
                .as("each private result had its own load")
                .isEqualTo(150);
    }

    @Test
    void aQueuedReadSendsNoCommand() {
        Fleet.Node node = node(builder -> {}, "max-loads=1");
        SeawallCache<String, String> cache = cacheOn(node.seawall());
        SlowRead first = readSlowly(cache, "first");
        CompletableFuture<String> queued = cache.getAsync(KEY);
        int sent = commandsButRenewals(node.link());

        pass(5);

        assertThat(cache.stats().queuedLoads()).isOne();
        assertThat(commandsButRenewals(node.link())).isEqualTo(sent);
        first.load.complete("done");
        assertThat(queued).isCompletedWithValue("v1");
    }

    @ParameterizedTest
    @CsvSource({"auto, 32", "2, 2"})
    void twoCachesWhoseLoadersReadEachOtherDoNotDeadlock(String maxLoads, int permits) {
        Seawall node = node("max-loads=" + maxLoads);
        List<SeawallCache<String, String>> caches = Stream.of("a", "b")
                .map(name -> node.cache(name, String.class, String.class).build(key -> "inner"))
                .toList();
        Gate allPermitsTaken = fleet.gate();
        List<Call<String>> calls = IntStream.range(0, 2 * permits)
                .mapToObj(i -> fleet.call(() -> caches.get(i % 2)
                        .get("outer" + i, key -> caches.get(1 - i % 2).get(allPermitsTaken.pass("inner" + i)))))
                .toList();
        allPermitsTaken.awaitArrivals(2 * permits);
        allPermitsTaken.open();

        // The clock stands still, so no timeout can be what ends a wait.
        await().until(() -> calls.stream().allMatch(Call::isDone));
        assertThat(calls).extracting(Call::result).containsOnly("inner");
    }

    @Test
    void aBlockingBatchJobGetsNoError() {
        SeawallCache<String, String> cache = cache();
        Gate database = fleet.gate();
        List<Call<String>> calls = IntStream.range(0, 200)
                .mapToObj(i -> fleet.call(() -> cache.get("key" + i, key -> database.pass("row"))))
                .toList();
        await().until(() -> cache.stats().queuedLoads() + database.arrivals() == calls.size());

        pass(2);
        database.open();

        assertThat(calls).extracting(Call::result).containsOnly("row");
    }

    @Test
    void blockedMissesAreRefusedWhenTheNodeMostlyHasHits() {
        SeawallCache<String, String> cache = cache("max-loads=1");
        for (int i = 0; i < 1_000; i++) {
            cache.get(KEY);
        }
        Gate database = fleet.gate();
        List<Call<String>> calls = IntStream.range(0, 200)
                .mapToObj(i -> fleet.call(() -> cache.get("key" + i, key -> database.pass("row"))))
                .toList();
        await().until(() -> cache.stats().queuedLoads() + database.arrivals() == calls.size());

        passMillis(100);

        assertThat(cache.stats().queuedLoads()).isEqualTo(127);
        await().until(() -> calls.stream().filter(Call::isDone).count() == 72);
        assertThat(calls)
                .filteredOn(Call::isDone)
                .allSatisfy(call -> assertThat(call.failure()).hasMessageContaining("hits need the remaining threads"));
    }

    private static int commandsButRenewals(Link link) {
        return Stream.of(Link.Op.values())
                .filter(op -> op != Link.Op.RENEW)
                .mapToInt(link::sent)
                .sum();
    }

    /** Holds a connection of a pool that has more. */
    private record Holder(boolean hasWritten) implements Caller {
        @Override
        public List<Pool> connections() {
            return List.of(() -> Pool.Usage.AVAILABLE);
        }
    }
}
