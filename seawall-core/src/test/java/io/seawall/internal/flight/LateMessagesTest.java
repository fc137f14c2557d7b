package io.seawall.internal.flight;

import static io.seawall.testing.fixture.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.SeawallCache;
import io.seawall.testing.fixture.Backend;
import io.seawall.testing.fixture.Backends;
import io.seawall.testing.fixture.Call;
import io.seawall.testing.fixture.Change;
import io.seawall.testing.fixture.Fault;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.Fleet.Node;
import io.seawall.testing.fixture.FleetTestBase;
import io.seawall.testing.fixture.Link.Op;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Commands, replies and Pub/Sub messages that arrive late, around a change. */
@ParameterizedClass
@Backends
class LateMessagesTest extends FleetTestBase {

    LateMessagesTest(Backend backend) {
        super(Fleet.live(backend).set("defaults.max-lag", "1m"));
    }

    @Test
    void aCallerTakesNoReplyToACommandSentBeforeItArrived() {
        SeawallCache<String, String> writer = warm(fleet.node());
        Node node = fleet.node();
        Fault late = node.link().replies(Op.READ).first(1).hold();
        CompletableFuture<String> before = node.cache(row).getAsync(KEY);
        late.awaitCaught(1);
        Change.INVALIDATE.commit(row, writer);
        CompletableFuture<String> after = node.cache(row).getAsync(KEY);

        late.end();

        assertThat(resultOf(before)).isEqualTo("v1");
        assertThat(resultOf(after)).isEqualTo("v2");
    }

    @ParameterizedTest
    @EnumSource
    void aCopyMadeWhileAChangeIsOnItsWayEndsWithThatChange(Change change) {
        Node node = fleet.set("defaults.local", "all").node();
        SeawallCache<String, String> cache = warm(node);
        Fault slow = node.link().commands(change.command).hold();
        Call<String> writer = fleet.call(() -> change.commit(row, cache));
        slow.awaitCaught(1);
        assertThat(cache.get(KEY)).isEqualTo("v1");

        slow.end();
        writer.result();

        assertThat(cache.get(KEY)).isEqualTo("v2");
    }

    @ParameterizedTest
    @EnumSource
    void aReplyFromBeforeANodesOwnChangeMakesNoCopy(Change change) {
        warm(fleet.node());
        Node node = fleet.set("defaults.local", "all").node();
        SeawallCache<String, String> cache = node.cache(row);
        Fault late = node.link().replies(Op.READ).first(1).hold();
        CompletableFuture<String> before = cache.getAsync(KEY);
        late.awaitCaught(1);
        change.commit(row, cache);

        late.end();

        assertThat(resultOf(before)).isEqualTo("v1");
        assertThat(cache.get(KEY)).isEqualTo("v2");
    }

    @Test
    void aNodeReadsItsOwnWritesWhileOthersReadAndEverythingIsLate() {
        fleet.set("defaults.local", "all");
        List<Node> nodes = List.of(fleet.node(), fleet.node());
        for (Node node : nodes) {
            node.link().replies().delay(Duration.ofMillis(1));
            node.link().pubSubMessages().delay(Duration.ofMillis(3));
        }
        SeawallCache<String, String> cache = nodes.get(0).cache(row);
        List<SeawallCache<String, String>> readers = List.of(cache, nodes.get(1).cache(row));
        List<CompletableFuture<String>> otherReads = new ArrayList<>();

        for (int round = 0; round < 15; round++) {
            for (Change change : List.of(Change.PUT, Change.INVALIDATE)) {
                readers.forEach(reader -> otherReads.add(after(Duration.ofNanos(otherReads.size() % 7 * 300_000L))
                        .thenCompose(due -> reader.getAsync(KEY))));
                String written = change.commit(row, cache);
                assertThat(cache.get(KEY)).isEqualTo(written);
            }
        }
        assertThat(otherReads).extracting(FleetTestBase::resultOf).doesNotContainNull();
    }

    @Test
    void aPutSurvivesTheClearBeforeIt() {
        fleet.set("defaults.local", "all");
        SeawallCache<String, String> cache = newCache();
        Node other = fleet.node();
        other.link().pubSubMessages().delay(Duration.ofMillis(2));
        SeawallCache<String, String> elsewhere = other.cache(row);

        for (int round = 0; round < 20; round++) {
            String value = "put " + round;
            cache.clear();
            cache.put(KEY, value);
            assertThat(cache.get(KEY)).isEqualTo(value);
            await().until(() -> value.equals(elsewhere.getIfPresent(KEY)));
        }
        assertThat(row.loads()).isZero();
    }

    @Test
    void whatOneNodeReloadsTheOthersGetWithoutLoading() {
        fleet.set("defaults.local", "all");
        Node node = fleet.node();
        SeawallCache<String, String> cache = warm(node);
        Node other = fleet.node();
        SeawallCache<String, String> elsewhere = warm(other);
        row.commit();

        assertThat(cache.refresh(KEY)).isEqualTo("v2");

        // With client tracking, the first message is about the lease, and may come before the value is stored.
        await().until(() -> node.link().answered(Op.FILL) == 2);
        await().until(() -> other.link().messagesReceived() > 0);
        assertThat(elsewhere.get(KEY)).isEqualTo("v2");
        assertThat(row.loads()).isEqualTo(2);
    }
}
