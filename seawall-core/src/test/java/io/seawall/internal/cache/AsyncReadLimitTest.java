package io.seawall.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.OverloadedException;
import io.seawall.SeawallCache;
import io.seawall.testing.fixture.SteppedTestBase;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A cache takes asynchronous reads while fewer than 100,000 keys are waiting. */
class AsyncReadLimitTest extends SteppedTestBase {

    @Test
    void eachKeyOfABulkReadTakesAPlaceUntilThatReadEnds() {
        SeawallCache<String, String> cache = cache();
        // The loads wait for runBackground. One key many times keeps the test quick.
        CompletableFuture<Map<String, String>> many = cache.getAllAsync(Collections.nCopies(99_999, KEY));
        CompletableFuture<String> last = cache.getAsync("last");
        assertThat(many).isNotDone();
        assertThat(last).isNotDone();

        for (CompletableFuture<?> refused : List.of(cache.getAsync("more"), cache.getAllAsync(List.of("more")))) {
            assertThatThrownBy(() -> refused.getNow(null))
                    .cause()
                    .isInstanceOf(OverloadedException.class)
                    .hasMessageContaining("100000 asynchronous reads");
        }

        runBackground();
        assertThat(many).isCompleted();
        CompletableFuture<Map<String, String>> later = cache.getAllAsync(List.of("a", "b"));
        CompletableFuture<String> beside = cache.getAsync("c");
        runBackground();
        assertThat(later).isCompleted();
        assertThat(beside).isCompleted();
    }
}
