package io.seawall.internal.copy;

import static io.seawall.testing.fixture.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.SeawallCache;
import io.seawall.testing.MemoryReplicas;
import io.seawall.testing.fixture.Backend;
import io.seawall.testing.fixture.Backends;
import io.seawall.testing.fixture.Call;
import io.seawall.testing.fixture.Change;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.Fleet.Node;
import io.seawall.testing.fixture.FleetTestBase;
import io.seawall.testing.fixture.Link.Op;
import io.seawall.testing.fixture.Row;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;

/** Nodes change strategy, copies and replicas, each at its own time, while they read and write one hot key. */
class LiveSwitchTest {
    private static final Duration MAX_LAG = Duration.ofMillis(40);
    private static final List<String> STRATEGIES = List.of("plain", "mutex", "refresh-ahead", "logical", "auto");
    private static final List<String> LOCAL = List.of("none", "none", "hot", "all");

    private final Row row = new Row();
    private final Random random = new Random(3);
    private final AtomicInteger reads = new AtomicInteger();

    /** Each version, by when its change returned. */
    private final NavigableMap<Long, Integer> changes = new ConcurrentSkipListMap<>();

    private volatile boolean stopped;

    /** A node, and the last version that it wrote. */
    private record Member(Node node, SeawallCache<String, String> cache, AtomicInteger written) {}

    @ParameterizedTest
    @Backends({"MEMORY", "CLUSTER"})
    void noReadGoesBackOrLagsTooFar(Backend backend) {
        Backend withReplicas = backend.isInMemory() ? Backend.inMemoryWith(MemoryReplicas::onShards) : backend;
        try (Fleet fleet = Fleet.live(withReplicas)
                .set("defaults.max-lag", MAX_LAG.toMillis() + "ms")
                .set("defaults.ttl", "100ms")) {
            List<Member> members = Stream.generate(fleet::node)
                    .limit(3)
                    .map(node -> new Member(node, node.cache(row), new AtomicInteger()))
                    .toList();
            members.get(0).cache.markHot(FleetTestBase.KEY, Duration.ofHours(1));
            await().until(() -> members.stream().allMatch(member -> member.cache.isHot(FleetTestBase.KEY)));
            members.get(2).node.link().pubSubMessages().fail();
            List<Call<?>> readers = new ArrayList<>();
            members.forEach(member -> readers.add(fleet.call(() -> readUntilStopped(member))));

            try {
                for (int round = 0; round < 60; round++) {
                    switchSettings(oneOf(members));
                    write(oneOf(members));
                    int enough = reads.get() + 30;
                    fleet.pass(MAX_LAG.dividedBy(2));
                    await().until(() ->
                            reads.get() >= enough || readers.stream().anyMatch(Call::isDone));
                }
            } finally {
                stopped = true;
            }

            readers.forEach(Call::result);
            assertThat(members).anyMatch(member -> member.node.link().answered(Op.WRITE_REPLICA) > 0);
            assertThat(members).anyMatch(member -> member.cache.stats().localHits() > 0);
        }
    }

    private void switchSettings(Member member) {
        member.node
                .seawall()
                .reconfigure(Map.of(
                        "defaults.strategy", oneOf(STRATEGIES),
                        "defaults.local", oneOf(LOCAL),
                        "defaults.hot.replicas", random.nextInt(4)));
    }

    private void write(Member member) {
        int version = Row.versionOf(oneOf(List.of(Change.values())).commit(row, member.cache));
        member.written.set(version);
        changes.put(System.nanoTime(), version);
        check(member);
    }

    private Void readUntilStopped(Member member) {
        while (!stopped) {
            check(member);
            reads.incrementAndGet();
        }
        return null;
    }

    private void check(Member member) {
        int own = member.written.get();
        Map.Entry<Long, Integer> due = changes.floorEntry(System.nanoTime() - MAX_LAG.toNanos());

        int seen = Row.versionOf(member.cache.get(FleetTestBase.KEY));

        assertThat(seen).as("after the node's own change").isGreaterThanOrEqualTo(own);
        assertThat(seen).as("max-lag after a change").isGreaterThanOrEqualTo(due == null ? 1 : due.getValue());
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
