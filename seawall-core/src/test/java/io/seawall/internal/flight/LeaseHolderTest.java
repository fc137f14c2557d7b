package io.seawall.internal.flight;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.ReadOptions;
import io.seawall.SeawallCache;
import io.seawall.spi.Lease;
import io.seawall.testing.fixture.Backend;
import io.seawall.testing.fixture.Call;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.Fleet.Node;
import io.seawall.testing.fixture.FleetTestBase;
import io.seawall.testing.fixture.Gate;
import io.seawall.testing.fixture.Link.Op;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holders that are slow, paused or failing, on a clock that moves only when told to. */
class LeaseHolderTest extends FleetTestBase {

    LeaseHolderTest() {
        super(Fleet.on(Backend.MEMORY));
    }

    @Test
    void aWaiterIsWokenWithNoTimePassing() {
        Gate gate = fleet.gate();
        startLoad(newCache(), gate);
        CompletableFuture<String> waiter = startWaiting(fleet.node());

        gate.open();
        assertThat(resultOf(waiter)).isEqualTo("v1");
        assertThat(row.loads()).isOne();
    }

    @Test
    void aWaiterWhoseMessageIsLostFindsTheValueByPolling() {
        Gate gate = fleet.gate();
        Call<String> holder = startLoad(newCache(), gate);
        Node deaf = fleet.node();
        deaf.link().pubSubMessages().drop();
        CompletableFuture<String> waiter = startWaiting(deaf);

        gate.open();
        holder.result();
        assertThat(waiter).isNotDone();
        fleet.pass(POLL);
        assertThat(resultOf(waiter)).isEqualTo("v1");
        assertThat(row.loads()).isOne();
    }

    @Test
    void aLoadThatOutlastsTheTermKeepsItsLease() {
        Gate gate = fleet.gate();
        startLoad(newCache(), gate);
        CompletableFuture<String> waiter = startWaiting(fleet.node());

        fleet.pass(Lease.TERM.multipliedBy(3));
        gate.open();
        assertThat(resultOf(waiter)).isEqualTo("v1");
        assertThat(row.loads()).isOne();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aHolderPausedPastItsLeaseNeitherStoresNorFreesItsSuccessors(boolean successorEndsFirst) {
        fleet.set("defaults.local", "all");
        Node paused = fleet.node();
        paused.link().commands(Op.RENEW).hold();
        Gate pause = fleet.gate();
        Call<String> first = startLoad(paused.cache(row), pause);
        fleet.pass(Lease.TERM);
        row.commit();
        Gate gate = fleet.gate();
        Call<String> successor = startLoad(newCache(), gate);
        if (successorEndsFirst) {
            gate.open();
            successor.result();
        }

        pause.open();
        assertThat(first.result()).isEqualTo("v1");
        CompletableFuture<String> later = paused.cache(row).getAsync(KEY);
        gate.open();

        assertThat(resultOf(later)).isEqualTo("v2");
        assertThat(newCache().get(KEY)).isEqualTo("v2");
        assertThat(row.loads()).isEqualTo(2);
        assertThat(paused.cache(row).stats().refusedFills()).isOne();
    }

    @Test
    void aNodesWaitersShareOneFailureAndNoNodeWaitsForASecond() {
        List<SeawallCache<String, String>> caches = Stream.generate(
                        () -> fleet.node(node -> node.executor(Runnable::run)).cache(row))
                .limit(3)
                .toList();
        List<Long> starts = new ArrayList<>();
        List<Set<Throwable>> seen = List.of(new HashSet<>(), new HashSet<>(), new HashSet<>());
        List<CompletableFuture<String>> reads = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            int node = i % 3;
            Function<String, CompletableFuture<String>> failing = key -> {
                starts.add(now());
                return after(Duration.ofSeconds(1))
                        .thenCompose(over -> CompletableFuture.failedFuture(new IllegalStateException("on " + node)));
            };
            CompletableFuture<String> read = caches.get(node).getAsync(KEY, failing, ReadOptions.defaults());
            read.whenComplete((value, failure) -> seen.get(node).add(failure));
            reads.add(read);
        }

        fleet.pass(Duration.ofSeconds(2));

        assertThat(reads).allMatch(CompletableFuture::isCompletedExceptionally);
        for (int node = 0; node < 3; node++) {
            assertThat(seen.get(node)).extracting(Throwable::getMessage).containsExactly("on " + node);
        }
        assertThat(starts).containsExactly(0L, MILLISECONDS.toNanos(1_000), MILLISECONDS.toNanos(1_000));
    }
}
