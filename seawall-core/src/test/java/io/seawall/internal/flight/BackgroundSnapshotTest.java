package io.seawall.internal.flight;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.ReadOptions;
import io.seawall.SeawallCache;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.SteppedTestBase;
import org.junit.jupiter.api.Test;

class BackgroundSnapshotTest extends SteppedTestBase {
    @Test
    void aBackgroundReloadFromAnOldSnapshotIsNotStored() {
        Fleet.Node node = node(builder -> {}, "strategy=logical", "ttl=1s");
        SeawallCache<String, String> cache = node.cache(this::load);
        ReadOptions<String> transaction =
                ReadOptions.<String>defaults().since(node.seawall().nanoTime());
        pass(1);
        cache.put(KEY, "new");
        pass(2);

        assertThat(cache.get(KEY, key -> "old", transaction)).isEqualTo("new");
        runBackground();

        assertThat(cache.get(KEY)).isEqualTo("new");
    }
}
