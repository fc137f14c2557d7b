package io.seawall.internal.flight;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.SeawallCache;
import io.seawall.testing.fixture.Fault;
import io.seawall.testing.fixture.Fleet.Node;
import io.seawall.testing.fixture.Link.Op;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Callers that were written for a cache which never merges loads. */
class IndependentCallersTest extends WaitingTestBase {

    @Test
    void aFallbackAnswersThemWhenTheirWaitForALoadEnds() {
        List<SlowRead> reads = reads(10, withFallback("max-wait=1s"), INDEPENDENT);

        passMillis(2_001);

        assertAllGot("later", reads.stream().filter(read -> !read.loading).toList());
        assertThat(loading(reads)).hasSizeLessThan(4);
    }

    @Test
    void aFallbackAnswersThemWhenNoPermitComes() {
        SeawallCache<String, String> cache = withFallback("max-wait=500ms");
        for (int key = 0; key < cache.stats().loadLimit(); key++) {
            readSlowly(cache, "busy " + key);
        }
        List<SlowRead> queued = List.of(readSlowly(cache, "a", INDEPENDENT), readSlowly(cache, "b", INDEPENDENT));

        passMillis(500);

        // One load is let through when all that run are overdue.
        assertAllGot("later", queued.subList(1, 2));
    }

    @Test
    void aValueLoadedAfterAFailureIsStoredBeforeItIsReturned() {
        Node node = node(builder -> {});
        SeawallCache<String, String> cache = cacheOn(node.seawall());
        read(cache, INDEPENDENT).load.completeExceptionally(new IllegalStateException("The database is down"));
        SlowRead retry = read(cache, INDEPENDENT);
        Fault slowStore = node.link().commands(Op.FILL).hold();

        retry.load.complete("tea");
        assertThat(retry.result).isNotDone();
        slowStore.end();

        assertAllGot("tea", List.of(retry));
        assertThat(cache().get(KEY)).isEqualTo("tea");
    }

    private SeawallCache<String, String> withFallback(String setting) {
        return node(setting)
                .cache("items", String.class, String.class)
                .fallback(key -> "later")
                .build();
    }
}
