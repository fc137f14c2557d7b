package io.seawall.internal.journal;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.testing.fixture.Fleet.Node;
import io.seawall.testing.simulation.SimulationTestBase;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OldSnapshotTest extends SimulationTestBase {
    private static final int KEY = 100;

    private final Node clearer = new Node();
    private final Node node = new Node();

    @Test
    void aClearFencesAnOlderSnapshotOfAKeyThatHadNoEntry() {
        long snapshot = clock.nanoTime();
        database = "new";
        await(clearer.cache.clearAsync());

        assertThat(node.getFromSnapshot(KEY, snapshot, "old")).isEqualTo("old");
        assertThat(node.get(KEY)).isEqualTo("new");
    }

    @Test
    void aBackgroundReloadDoesNotStoreItsCallersOldSnapshot() {
        Node reloader = new Node(Map.of("defaults.strategy", "logical", "defaults.ttl", "1s"));
        long snapshot = clock.nanoTime();
        database = "new";
        reloader.invalidate(1);
        reloader.get(1);
        pass(2_000);

        assertThat(reloader.getFromSnapshot(1, snapshot, "old")).isEqualTo("new");
        pass(100);
        assertThat(reloader.get(1)).isEqualTo("new");
    }

    @Test
    void aSnapshotTakenAfterTheClearIsStored() {
        await(clearer.cache.clearAsync());

        node.getFromSnapshot(1, clock.nanoTime(), "from the snapshot");
        assertThat(node.get(1)).isEqualTo("from the snapshot");
    }
}
