package io.seawall.internal.flight;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.ReadOptions;
import io.seawall.SeawallCache;
import io.seawall.testing.fixture.Backend;
import io.seawall.testing.fixture.Backends;
import io.seawall.testing.fixture.Call;
import io.seawall.testing.fixture.Change;
import io.seawall.testing.fixture.Fault;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.Fleet.Node;
import io.seawall.testing.fixture.FleetTestBase;
import io.seawall.testing.fixture.Gate;
import io.seawall.testing.fixture.Link.Op;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Loaders that read a transaction's snapshot, in which the row is still v1. */
@ParameterizedClass
@Backends
class SnapshotTest extends FleetTestBase {
    private final Node node;
    private final SeawallCache<String, String> cache;
    private final SeawallCache<String, String> writer;
    private final ReadOptions<String> transaction;

    SnapshotTest(Backend backend) {
        super(Fleet.on(backend).set("defaults.local", "all"));
        node = fleet.node();
        cache = node.cache(row);
        writer = newCache();
        transaction = ReadOptions.<String>defaults().since(node.seawall().nanoTime());
    }

    @Test
    void aSnapshotOfAnUnchangedKeyIsStored() {
        assertThat(cache.get(KEY, key -> "v1", transaction)).isEqualTo("v1");
        assertThat(writer.get(KEY)).isEqualTo("v1");
        assertThat(row.loads()).isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"INVALIDATE", "CLEAR"})
    void aSnapshotFromBeforeAChangeGoesToItsCallerAlone(Change change) {
        change.commit(row, writer);
        Gate gate = fleet.gate();
        Call<String> inTransaction = fleet.call(() -> cache.get(KEY, key -> gate.pass("v1"), transaction));
        gate.awaitArrivals(1);
        CompletableFuture<String> outside = cache.getAsync(KEY);

        gate.open();

        assertThat(inTransaction.result()).isEqualTo("v1");
        assertThat(List.of(resultOf(outside), cache.get(KEY), writer.get(KEY))).containsOnly("v2");
    }

    @Test
    void aSnapshotOlderThanAnEntrysMemoryIsNotStored() {
        long longAgo = node.seawall().nanoTime() - Duration.ofSeconds(61).toNanos();
        row.commit();

        assertThat(cache.get(KEY, key -> "v1", transaction.since(longAgo))).isEqualTo("v1");
        assertThat(List.of(cache.get(KEY), writer.get(KEY))).containsOnly("v2");
    }

    @Test
    void aSnapshotIsNotSharedWithACallerWhoCameAfterItWasChecked() {
        Fault late = node.link().replies(Op.ACQUIRE).first(1).hold();
        Call<String> inTransaction = fleet.call(() -> cache.get(KEY, key -> "v1", transaction));
        late.awaitCaught(1);
        Change.INVALIDATE.commit(row, writer);
        CompletableFuture<String> outside = cache.getAsync(KEY);

        late.end();

        assertThat(inTransaction.result()).isEqualTo("v1");
        assertThat(resultOf(outside)).isEqualTo("v2");
    }
}
