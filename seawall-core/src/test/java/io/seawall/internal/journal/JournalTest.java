package io.seawall.internal.journal;

import static io.seawall.Delivery.DEFERRED;
import static io.seawall.Delivery.DELIVERED;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.ReadOptions;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Group;
import io.seawall.testing.fixture.Fleet.Node;
import io.seawall.testing.simulation.Link;
import io.seawall.testing.simulation.SimulationTestBase;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JournalTest extends SimulationTestBase {
    private static final int MAX_KEYS = 100_000;

    private final Node writer = new Node();
    private final Node other = new Node();
    private long beforeChange;

    @BeforeEach
    void cacheTheOldValueAndCommitANewOne() {
        other.get(1);
        other.get(2);
        pass(10);
        beforeChange = clock.nanoTime();
        database = "new";
    }

    @Test
    void aChangeThatFailsIsDeferredAndDeliveredLater() {
        writer.store.toPrimary.disconnect();

        assertThat(writer.invalidate(1)).isEqualTo(DEFERRED);
        pass(60_000);
        assertThat(writer.pendingInvalidations()).singleElement().asString().startsWith("1 changed keys");
        assertThat(other.get(1)).isEqualTo("old");

        writer.store.toPrimary.reconnect();
        pass(300);
        assertThat(writer.pendingInvalidations()).isEmpty();
        assertThat(other.get(1)).isEqualTo("new");
        assertThat(other.get(2)).isEqualTo("old");
    }

    @Test
    void theWritersNextReadDeliversItsChangeFirst() {
        writer.store.toPrimary.disconnect();
        writer.invalidate(1);
        pass(1_000);
        writer.store.toPrimary.reconnect();

        assertThat(writer.get(1)).isEqualTo("new");
    }

    @Test
    void aDeferredPutIsDeliveredAsAnInvalidation() {
        writer.store.toPrimary.disconnect();
        assertThat(await(writer.cache.putAsync(1, "put"))).isEqualTo(DEFERRED);
        writer.store.toPrimary.reconnect();
        pass(1_000);

        assertThat(other.get(1)).isEqualTo("new");
    }

    @Test
    void aPutThatArrivesAfterItsConnectionFailedDoesNotOutliveALaterChange() {
        writer.store.toPrimary.holdCommands(Duration.ofMillis(400).toNanos());
        CompletableFuture<?> put = writer.cache.putAsync(1, "put");
        writer.reconnect();
        assertThat(await(put)).isEqualTo(DEFERRED);

        writer.invalidate(1);
        pass(450);
        assertThat(writer.get(1)).isEqualTo("new");
        pass(1_000);
        assertThat(other.get(1)).isEqualTo("new");
    }

    @Test
    void aDeferredClearIsDeliveredLater() {
        writer.store.toPrimary.disconnect();
        assertThat(await(writer.cache.clearAsync())).isEqualTo(DEFERRED);
        writer.store.toPrimary.reconnect();

        assertThat(writer.get(1)).isEqualTo("new");
        pass(300);
        assertThat(other.get(2)).isEqualTo("new");
    }

    @Test
    void aChangeThatTheStoreLostIsResent() {
        assertThat(writer.invalidate(1)).isEqualTo(DELIVERED);
        pass(29_000);
        partitionOf(1).forgetSince(beforeChange);
        assertThat(other.get(1)).isEqualTo("old");

        writer.reconnect();
        pass(100);
        assertThat(other.get(1)).isEqualTo("new");
    }

    @Test
    void aChangeIsForgottenAfterThirtySeconds() {
        writer.invalidate(1);
        pass(31_000);

        writer.store.reportChangesMayBeLost();
        assertThat(writer.pendingInvalidations()).isEmpty();
    }

    @Test
    void aResendThatWasOutDuringALossIsSentAgain() {
        writer.store.toPrimary.disconnect();
        writer.invalidate(1);
        pass(31_000);
        writer.store.toPrimary.reconnect();
        writer.store.toPrimary.holdReplies(Duration.ofMillis(400).toNanos());
        pass(300);

        partitionOf(1).forgetSince(beforeChange);
        writer.store.reportChangesMayBeLost();
        pass(500);
        assertThat(other.get(1)).isEqualTo("new");
    }

    @Test
    void aWaitingReadDoesNotTakeAValueThatAFailoverBroughtBack() {
        writer.invalidate(1);
        partitionOf(1).run(store -> store.invalidate(Group.ofCache("rows"), 0), message -> {});
        other.cache.getAsync(1, key -> new CompletableFuture<>(), ReadOptions.defaults());
        pass(20);
        CompletableFuture<String> waiting = writer.cache.getAsync(1);
        pass(20);

        partitionOf(1).forgetSince(beforeChange);
        writer.reconnect();
        assertThat(await(waiting)).isEqualTo("new");
    }

    @Test
    void aReconnectionToAStoreThatLostNothingResendsNothing() {
        writer.invalidate(1);
        await(writer.cache.clearAsync());
        assertThat(other.get(1)).isEqualTo("new");
        database = "not announced";

        writer.store.toPrimary.disconnect();
        writer.store.toPrimary.reconnect();
        pass(1_000);

        assertThat(other.get(1)).isEqualTo("new");
    }

    @Test
    void aChangeDoesNotAgeWhileItsServerIsAway() {
        writer.invalidate(1);
        writer.store.toPrimary.disconnect();
        pass(120_000);
        partitionOf(1).forgetSince(beforeChange);

        writer.store.reportChangesMayBeLost();
        writer.store.toPrimary.reconnect();
        pass(300);

        assertThat(other.get(1)).isEqualTo("new");
    }

    @Test
    void tooManyChangesBecomeOneClearThatStillFencesSnapshots() {
        Journal journal = new Journal(writer.store, clock, () -> Link.TIMEOUT, target -> {});
        for (int key = 10; key <= 10 + MAX_KEYS; key++) {
            journal.put(new EntryKey("rows", Integer.toString(key)), 0, () -> CompletableFuture.completedFuture(null));
        }
        journal.resendRecent(key -> true);
        assertThat(journal.problem().orElseThrow().detail()).startsWith("0 changed keys and 1 cleared caches");

        pass(1_000);
        assertThat(journal.problem()).isEmpty();
        assertThat(other.get(1)).isEqualTo("new");
        other.getFromSnapshot(10, beforeChange, "old");
        assertThat(other.get(10)).isEqualTo("new");
    }

    @Test
    void closeDeliversWhatIsPending() {
        writer.store.toPrimary.disconnect();
        writer.invalidate(1);
        writer.store.toPrimary.reconnect();

        writer.store.host.setImmediate(true);
        writer.seawall.close();
        writer.store.toPrimary.disconnect();
        writer.store.host.setImmediate(false);
        assertThat(other.get(1)).isEqualTo("new");
    }

    @Test
    void replicasAreDistrustedWhileAChangeIsPending() {
        Map<String, String> settings =
                Map.of("defaults.hot.keys", "1", "defaults.hot.replicas", "1", "defaults.local", "none");
        Node cutOff = new Node(settings);
        Node filler = new Node(settings);
        pass(100);
        cutOff.store.toPrimary.disconnect();
        cutOff.invalidate(1);
        pass(3_000);
        assertThat(filler.get(1)).isEqualTo("old");
        pass(20);

        assertThat(cutOff.get(1)).isEqualTo("new");
    }
}
