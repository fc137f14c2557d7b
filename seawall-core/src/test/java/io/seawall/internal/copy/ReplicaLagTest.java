package io.seawall.internal.copy;

import static io.seawall.testing.fixture.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.SeawallCache;
import io.seawall.testing.MemoryReplicas;
import io.seawall.testing.fixture.Backend;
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
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How long a replica is trusted, on a clock that moves only when told to. Every read of the key tries one. */
class ReplicaLagTest extends FleetTestBase {
    private static final Duration MAX_LAG = Duration.ofSeconds(1);
    private static final Duration STEP = Duration.ofMillis(10);

    private final MemoryReplicas replicas;
    private Node node;
    private SeawallCache<String, String> cache;

    ReplicaLagTest() {
        super(Fleet.on(Backend.inMemoryWith(MemoryReplicas::onHotStore)));
        replicas = (MemoryReplicas) fleet.connect().replicas();
        fleet.set("defaults.local", "none").set("defaults.jitter", "0").set("defaults.hot.replicas", "1");
    }

    @Test
    void readersKeepAReplicaFilledSoThatTheEntryIsReadTwiceASecond() {
        start();
        int before = node.link().sent(Op.READ);

        for (int read = 0; read < 500; read++) {
            fleet.pass(STEP);
            assertThat(cache.get(KEY)).isEqualTo("v1");
        }

        assertThat(node.link().sent(Op.READ) - before).isEqualTo(10);
    }

    @ParameterizedTest
    @EnumSource
    void aNodeReadsItsOwnWriteAtOnceEvenIfTheOldReplicaLooksYounger(Change change) {
        start();
        change.commit(row, cache);
        replicas.setClockBack(STEP.multipliedBy(5));

        for (int read = 0; read < 250; read++) {
            assertThat(cache.get(KEY)).isEqualTo("v2");
            fleet.pass(STEP);
        }
        assertServedByReplica("v2");
    }

    @Test
    void aNodeReadsItsOwnRefreshAtOnce() {
        start();
        row.commit();
        cache.refresh(KEY);
        replicas.setClockBack(STEP.multipliedBy(2));
        fleet.pass(STEP);

        assertThat(cache.get(KEY)).isEqualTo("v2");
    }

    @ParameterizedTest
    @EnumSource
    void aNodeThatHearsOfAChangeRefusesTheOldReplicaAndMakesANewOne(Change change) {
        start();
        change.commit(row, newCache());
        assertThat(cache.get(KEY)).isEqualTo("v2");

        fleet.pass(STEP);
        cache.get(KEY);
        assertServedByReplica("v2");
    }

    @ParameterizedTest
    @EnumSource
    void aReplicaThatWasWrittenLateStillEndsMaxLagAfterTheEntryWasRead(Change change) {
        start();
        node.link().pubSubMessages().drop();
        Fault late = node.link().commands(Op.WRITE_REPLICA).hold();
        fleet.pass(MAX_LAG);
        cache.get(KEY);
        change.commit(row, newCache());
        fleet.pass(MAX_LAG.minus(STEP));
        late.awaitCaught(1).end();
        node.link().commands(Op.WRITE_REPLICA).fail();
        assertThat(cache.get(KEY)).isEqualTo("v1");

        fleet.pass(STEP);
        assertThat(cache.get(KEY)).isEqualTo("v2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aNodeRefusesAReplicaWhoseTagItHasChangedEvenIfThatIsDeferred(boolean deferred) {
        node = fleet.node();
        cache = node.seawall()
                .cache(Fleet.CACHE, String.class, String.class)
                .tags((key, value) -> List.of("tag"))
                .build(row);
        cache.get(KEY);
        makeHot();
        if (deferred) {
            node.link().commands(Op.CLEAR).fail();
        }
        row.commit();
        node.seawall().invalidateTag("tag");
        if (deferred) {
            // Another node, which has not heard of the change, fills the replica again.
            fleet.pass(MAX_LAG.multipliedBy(3));
            assertThat(newCache().get(KEY)).isEqualTo("v1");
            fleet.pass(STEP);
        }

        assertThat(cache.get(KEY)).isEqualTo("v2");
    }

    @Test
    void aCopyOfAReplicaInheritsItsTrust() {
        start();
        Node deaf = fleet.set("defaults.local", "hot").node();
        SeawallCache<String, String> copying = deaf.cache(row);
        await().until(() -> copying.isHot(KEY));
        deaf.link().pubSubMessages().drop();
        deaf.link().commands(Op.PEEK).hold();
        Change.INVALIDATE.commit(row, cache);
        fleet.pass(MAX_LAG.dividedBy(2));
        assertThat(List.of(copying.get(KEY), copying.get(KEY))).containsOnly("v1");
        assertThat(copying.stats().localHits()).isOne();

        fleet.pass(MAX_LAG.dividedBy(2).minus(STEP));
        assertThat(copying.get(KEY)).isEqualTo("v2");
    }

    @Test
    void aReplicaFromTheFutureIsRefused() {
        start();
        node.link().pubSubMessages().drop();
        Change.INVALIDATE.commit(row, newCache());
        replicas.setClockBack(Duration.ofMinutes(1));
        fleet.pass(MAX_LAG);

        assertThat(cache.get(KEY)).isEqualTo("v2");
    }

    @Test
    void aReplicaServesNoExpiredValueEvenDuringItsReload() {
        fleet.set("defaults.ttl", "400ms");
        start();
        fleet.pass(Duration.ofMillis(350));
        Gate gate = fleet.gate();
        startLoad(newCache(), gate);
        cache.get(KEY);
        assertServedByReplica("v1");

        fleet.pass(Duration.ofMillis(50));
        assertThat(cache.getAsync(KEY)).isNotDone();
        assertThat(cache.getIfPresent(KEY)).isNull();
    }

    @Test
    void aSlowReloadLeavesTheReadsOnTheReplica() {
        fleet.set("defaults.ttl", "4s");
        start();
        fleet.pass(Duration.ofSeconds(3));
        row.commit();
        Gate gate = fleet.gate();
        Call<String> reloader = startLoad(newCache(), gate);
        cache.get(KEY);
        assertServedByReplica("v1");

        gate.open();
        assertThat(reloader.result()).isEqualTo("v2");
        assertThat(cache.get(KEY)).isEqualTo("v2");
        assertThat(row.loads()).isEqualTo(2);
    }

    @Test
    void readersThatCannotLoadDoNotPutOffAReload() {
        fleet.set("defaults.ttl", "4s");
        start();
        fleet.pass(Duration.ofSeconds(3));
        row.commit();

        assertThat(cache.getIfPresent(KEY)).isEqualTo("v1");
        assertThat(cache.get(KEY)).isEqualTo("v2");
    }

    @Test
    void aBulkReadLoadsTogetherWhatItsReplicasLack() {
        start();
        cache.markHot("7", Duration.ofHours(1));
        await().until(() -> cache.isHot("7"));
        newCache().invalidate(KEY);
        Fault slow = node.link().replies(Op.READ_REPLICA).first(1).hold();
        List<Set<String>> batches = new CopyOnWriteArrayList<>();

        Call<Map<String, String>> bulk = fleet.call(() -> cache.getAll(List.of(KEY, "7"), keys -> {
            batches.add(Set.copyOf(keys));
            return Map.of(KEY, "a", "7", "b");
        }));
        slow.awaitCaught(1);
        bulk.awaitParked();
        slow.end();

        assertThat(bulk.result()).isEqualTo(Map.of(KEY, "a", "7", "b"));
        assertThat(batches).containsExactly(Set.of(KEY, "7"));
    }

    @Test
    void aReplicaOutOfReachSendsItsReaderToTheEntry() {
        start();
        Fault broken = node.link().commands(Op.READ_REPLICA).fail();

        assertThat(cache.get(KEY)).isEqualTo("v1");
        assertThat(broken.caught()).isOne();
        assertThat(row.loads()).isOne();
    }

    /** Starts a node whose key is hot, with a replica that is one step old. */
    private void start() {
        node = fleet.node();
        cache = warm(node);
        makeHot();
    }

    private void makeHot() {
        cache.markHot(KEY, Duration.ofHours(1));
        await().until(() -> cache.isHot(KEY));
        fleet.pass(STEP);
        cache.get(KEY);
        fleet.pass(STEP);
        assertServedByReplica("v1");
    }

    private void assertServedByReplica(String value) {
        Fault toPrimary = node.link().commands(Op.READ).hold();
        assertThat(fleet.call(() -> cache.get(KEY)).result()).isEqualTo(value);
        toPrimary.end();
    }
}
