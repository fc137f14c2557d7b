package io.seawall.internal.flight;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.SeawallCache;
import io.seawall.testing.fixture.Fault;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.Link;
import io.seawall.testing.fixture.SteppedTestBase;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Pub/Sub messages that arrive while a reply is on its way. */
class MessageDuringCommandTest extends SteppedTestBase {

    private final Fleet.Node node = node(builder -> {});
    private final SeawallCache<String, String> cache = node.cache(this::load);

    @Test
    void aChangeDuringTheReadDoesNotPutOffTheLoad() {
        Fault late = node.link().replies(Link.Op.READ).first(1).hold();
        CompletableFuture<String> read = cache.getAsync(KEY);
        cache.invalidate(KEY);

        late.end();
        runBackground();

        assertThat(read).isCompletedWithValue("v1");
        assertThat(node.link().sent(Link.Op.READ)).isOne();
    }

    @Test
    void aMessageThatOvertakesARefusalStillWakesTheWaiter() {
        SlowRead holder = readSlowly(cache(), KEY);
        Fault late = node.link().replies(Link.Op.ACQUIRE).first(1).hold();
        CompletableFuture<String> read = cache.getAsync(KEY);
        holder.load.complete("loaded");

        late.end();

        assertThat(read).isCompletedWithValue("loaded");
    }
}
