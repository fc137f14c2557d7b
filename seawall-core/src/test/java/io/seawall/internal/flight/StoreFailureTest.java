package io.seawall.internal.flight;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.SeawallCache;
import io.seawall.testing.fixture.Fault;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.Link;
import io.seawall.testing.fixture.SteppedTestBase;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Reads while the store fails. */
class StoreFailureTest extends SteppedTestBase {

    private final Fleet.Node node = node(builder -> {}, "max-loads=2");
    private final SeawallCache<String, String> cache = node.cache(this::load);

    @ParameterizedTest
    @EnumSource(names = {"READ", "ACQUIRE", "FILL"})
    void whicheverReplyIsLostTheCallerIsAnsweredAndNoLeaseIsLeft(Link.Op step) {
        node.link().replies(step).fail();

        assertThat(cache.get(KEY)).isEqualTo("v1");
        assertThat(cache.stats().storeFailures()).isOne();
        CompletableFuture<String> elsewhere = cache().getAsync(KEY);
        runBackground();
        assertThat(elsewhere).isCompleted();
    }

    @Test
    void loadsAreStillMergedAndCapped() {
        node.link().commands().fail();
        List<SlowRead> reads =
                Stream.of("a", "a", "b", "c").map(key -> readSlowly(cache, key)).toList();
        assertThat(reads).extracting(read -> read.loading).containsExactly(true, false, true, false);

        reads.get(0).load.complete("loaded");
        runBackground();

        assertThat(reads.get(1).result).isCompletedWithValue("loaded");
        assertThat(reads.get(3).loading).isTrue();
    }

    @Test
    void aResultIsKeptNoLongerThanMaxLag() {
        Fault outage = node.link().commands().fail();
        assertThat(cache.get(KEY)).isEqualTo("v1");
        assertThat(cache.get(KEY)).isEqualTo("v1");
        cache().put(KEY, "stored");
        outage.end();

        pass(1);

        assertThat(cache.get(KEY)).isEqualTo("stored");
    }

    @Test
    void aWaiterWhoseStoreFailsLoadsForItself() {
        readSlowly(cache(), KEY);
        CompletableFuture<String> waiter = cache.getAsync(KEY);

        node.link().commands().fail();
        pass(1);
        runBackground();

        assertThat(waiter).isCompletedWithValue("v1");
    }
}
