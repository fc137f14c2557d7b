package io.seawall.internal.copy;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.ReadOptions;
import io.seawall.testing.fixture.Fleet.Node;
import io.seawall.testing.fixture.Link.Op;
import io.seawall.testing.simulation.SimulationTestBase;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Local copies, waiters, pins and replicas on a store with client tracking. */
class WatchedCopiesTest extends SimulationTestBase {
    private static final Map<String, String> ALL_LOCAL = Map.of("defaults.local", "all");

    @BeforeEach
    void track() {
        useTracking();
    }

    @Test
    void aCopyThatIsSeldomReadLivesUntilItChanges() {
        Node node = new Node(ALL_LOCAL);
        IntStream.range(0, 50).forEach(node::get);
        pass(100);
        int commands = reads(node);

        for (int round = 0; round < 5; round++) {
            pass(30_000);
            IntStream.range(0, 50).forEach(node::get);
        }

        assertThat(node.cache.stats().localHits()).isEqualTo(250);
        assertThat(reads(node)).isEqualTo(commands);
    }

    @Test
    void onlyTheNodesWithACopyHearOfAChangeAndDropItAtOnce() {
        Node holder = new Node(ALL_LOCAL);
        Node reader = new Node();
        Node writer = new Node();
        holder.get(1);
        reader.get(1);
        pass(100);
        int commands = reads(holder);

        database = "new";
        writer.invalidate(1);
        pass(5);

        assertThat(holder.cache.stats().localCopies()).isZero();
        assertThat(reads(holder)).isEqualTo(commands);
        assertThat(holder.get(1)).isEqualTo("new");
        assertThat(reader.counted.messagesReceived()).isZero();
    }

    @Test
    void aPushEndsACopyThatIsMadeOnlyAfterIt() {
        Node node = new Node(ALL_LOCAL);
        Node other = new Node();
        other.get(2);
        CompletableFuture<String> load = new CompletableFuture<>();
        other.cache.getAsync(1, key -> load, ReadOptions.defaults());
        pass(20);
        // Both keys are read at once, and the reply for the second is used once the first has its value.
        CompletableFuture<Map<Integer, String>> both = node.cache.getAllAsync(List.of(1, 2));
        pass(20);

        database = "new";
        other.invalidate(2);
        pass(5);
        load.complete("loaded");

        assertThat(await(both)).containsEntry(2, "old");
        assertThat(node.get(2)).isEqualTo("new");
    }

    @Test
    void oneNodeReadsAHotKeyNowAndThenSoThatAFullStoreDoesNotEvictIt() {
        Map<String, String> settings = Map.of("defaults.hot.threshold", "20", "defaults.hot.window", "10s");
        List<Node> nodes = Stream.generate(() -> new Node(settings)).limit(8).toList();
        IntSupplier readsInAMinute = () -> {
            int before = nodes.stream().mapToInt(WatchedCopiesTest::reads).sum();
            for (int step = 0; step < 120; step++) {
                nodes.forEach(node -> node.get(1));
                pass(500);
            }
            return nodes.stream().mapToInt(WatchedCopiesTest::reads).sum() - before;
        };
        int unused = readsInAMinute.getAsInt();

        assertThat(readsInAMinute.getAsInt()).isBetween(6, 30);
    }

    @Test
    void aChangeEndsNoOtherKeysCopy() {
        Node node = new Node(ALL_LOCAL);
        IntStream.range(0, 300).forEach(node::get);

        IntStream.range(1_000, 3_000).forEach(node.cache::invalidateAsync);
        pass(400);
        IntStream.range(0, 300).forEach(node::get);

        assertThat(node.cache.stats().localHits()).isEqualTo(300);
    }

    @Test
    void aSilentConnectionEndsTheTrustWithinMaxLag() {
        Node node = new Node(ALL_LOCAL);
        node.get(1);
        pass(5_000);

        node.store.toPrimary.holdReplies(Duration.ofMinutes(1).toNanos());
        database = "new";
        new Node().invalidate(1);
        pass(1_000);

        assertThat(node.get(1)).isEqualTo("new");
    }

    @Test
    void aCopyIsWatchedAgainOnANewConnection() {
        Node node = new Node(Map.of("defaults.local", "all", "defaults.max-lag", "1m"));
        node.get(1);
        pass(100);
        node.store.toPrimary.disconnect();
        node.store.toPrimary.reconnect();
        pass(10);
        node.get(1);
        pass(10);

        database = "new";
        new Node().invalidate(1);
        pass(5);

        assertThat(node.get(1)).isEqualTo("new");
    }

    @Test
    void aCopyLoadedInAnOutageEndsWithAChangeOnceTheStoreIsBack() {
        Node node = new Node(Map.of("defaults.max-lag", "1m"));
        node.store.toPrimary.disconnect();
        node.get(1);
        pass(5_000);
        node.get(1);
        node.store.toPrimary.reconnect();
        pass(10);
        node.get(1);
        pass(10);
        node.get(1);
        assertThat(node.cache.stats().loads()).isOne();

        database = "new";
        new Node().invalidate(1);
        pass(5);

        assertThat(node.get(1)).isEqualTo("new");
    }

    @Test
    void duringAReloadOtherNodesServeTheirCopiesAndLeaveTheLeaseAlone() {
        Map<String, String> settings = Map.of(
                "defaults.local",
                "all",
                "defaults.strategy",
                "refresh-ahead",
                "defaults.ttl",
                "20s",
                "defaults.jitter",
                "0s");
        Node reloader = new Node(settings);
        Node node = new Node(settings);
        reloader.get(1);
        pass(100);
        node.get(1);
        pass(16_000);
        int peeks = node.counted.sent(Op.PEEK);

        CompletableFuture<String> load = new CompletableFuture<>();
        reloader.cache.getAsync(1, key -> load, ReadOptions.defaults());
        pass(50);

        assertThat(node.counted.sent(Op.PEEK)).isEqualTo(peeks + 1);
        assertThat(node.cache.getAsync(1)).isCompletedWithValue("old");
        assertThat(node.counted.sent(Op.ACQUIRE)).isZero();
        load.complete("new");
        pass(20);
        assertThat(node.get(1)).isEqualTo("new");
    }

    @Test
    void aWaiterIsWokenByAPushEvenAfterTheLeaseWasRenewed() {
        Node holder = new Node();
        Node waiter = new Node();
        CompletableFuture<String> load = new CompletableFuture<>();
        holder.cache.getAsync(1, key -> load, ReadOptions.defaults());
        pass(20);
        CompletableFuture<String> waiting = waiter.cache.getAsync(1);
        pass(1_100);
        // Just after a poll, so that only a push can be in time.
        int polls = waiter.counted.answered(Op.READ);
        while (waiter.counted.answered(Op.READ) == polls) {
            pass(1);
        }

        load.complete("loaded");
        pass(15);

        assertThat(waiting).isCompletedWithValue("loaded");
        assertThat(waiter.counted.sent(Op.ACQUIRE)).isZero();
    }

    @Test
    void aPinnedKeyWithNoCopyIsReloadedAfterAChangeAndAfterANewConnection() {
        Node node = new Node(Map.of("defaults.local", "none", "defaults.hot.keys", "1"));
        Node writer = new Node();
        pass(2_000);

        writer.invalidate(1);
        pass(2_000);
        assertThat(node.cache.stats().loads()).isEqualTo(2);

        node.store.toPrimary.disconnect();
        node.store.toPrimary.reconnect();
        writer.invalidate(1);
        pass(2_000);
        assertThat(node.cache.stats().loads()).isEqualTo(3);
    }

    @Test
    void aNodeThatReadsOnlyReplicasHearsOfEachChange() {
        Node node =
                new Node(Map.of("defaults.local", "none", "defaults.hot.replicas", "1", "defaults.hot.threshold", "5"));
        Node writer = new Node();
        for (int change = 0; change < 3; change++) {
            for (int read = 0; read < 20; read++) {
                node.get(1);
            }
            int ofEntry = node.counted.sent(Op.READ);
            node.get(1);
            assertThat(node.counted.sent(Op.READ)).as("a replica answers").isEqualTo(ofEntry);

            database = "change " + change;
            writer.invalidate(1);
            pass(5);

            assertThat(node.get(1)).isEqualTo(database);
        }
    }

    private static int reads(Node node) {
        return node.counted.sent(Op.READ) + node.counted.sent(Op.PEEK);
    }
}
