package io.seawall.testing.fleet;

import static io.seawall.testing.fixture.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.SeawallCache;
import io.seawall.testing.fixture.Call;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.Fleet.Node;
import io.seawall.testing.fixture.Gate;
import io.seawall.testing.fixture.Link.Op;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;

/** A fleet in front of one row. */
abstract class FleetScene {
    static final String KEY = "42";

    /** How often a waiter looks at the store if no notice comes. */
    static final Duration POLL = Duration.ofMillis(100);

    final Row row = new Row();
    final Fleet fleet;

    FleetScene(Fleet fleet) {
        this.fleet = fleet;
    }

    @AfterEach
    void closeFleet() {
        fleet.close();
    }

    /** Starts a node, and returns its cache of the row. */
    SeawallCache<String, String> newCache() {
        return fleet.node().cache(row);
    }

    /** Starts a load that reads the row, and returns when that has stopped at the gate. */
    Call<String> startLoad(SeawallCache<String, String> cache, Gate gate) {
        Call<String> call = fleet.call(() -> cache.get(KEY, row.behind(gate)));
        gate.awaitArrivals(1);
        return call;
    }

    /** Starts a read on a node that has no flight yet, and returns when that has been refused the lease. */
    CompletableFuture<String> startWaiting(Node node) {
        int answered = node.link().answered(Op.ACQUIRE);
        CompletableFuture<String> read = node.cache(row).getAsync(KEY);
        await().until(() -> node.link().answered(Op.ACQUIRE) > answered);
        assertThat(read).isNotDone();
        return read;
    }

    /** Loads the row on a node, and returns when the store has it. */
    SeawallCache<String, String> warm(Node node) {
        SeawallCache<String, String> cache = node.cache(row);
        assertThat(cache.get(KEY)).isEqualTo(row.value());
        await().until(() -> node.link().answered(Op.FILL) == node.link().sent(Op.FILL));
        return cache;
    }

    /** Returns a future that completes after a span on the fleet's clock. */
    CompletableFuture<Void> after(Duration span) {
        CompletableFuture<Void> due = new CompletableFuture<>();
        fleet.site().clock().schedule(() -> due.complete(null), span.toNanos());
        return due;
    }

    long now() {
        return fleet.site().clock().nanoTime();
    }

    static <T> T resultOf(CompletableFuture<T> read) {
        await().until(read::isDone);
        return read.join();
    }
}
