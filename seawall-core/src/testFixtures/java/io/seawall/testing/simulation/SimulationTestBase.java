package io.seawall.testing.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.Delivery;
import io.seawall.Health;
import io.seawall.ReadOptions;
import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.internal.node.NodeBuilder;
import io.seawall.spi.EntryKey;
import io.seawall.testing.ManualScheduler;
import io.seawall.testing.MemoryReplicas;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;

/** The base of tests that drive the simulation's parts by hand. The database has one value for all keys. */
public abstract class SimulationTestBase {
    protected final ManualScheduler clock = new ManualScheduler();
    private final Servers servers = new Servers(clock, MemoryReplicas.onHotStore(clock));
    protected String database = "old";

    private final SplittableRandom random = new SplittableRandom(1);

    public final class Node {
        public final SimulatedStore store = new SimulatedStore(clock, servers, random.split());
        /** Counts the commands and messages. */
        public final io.seawall.testing.fixture.Link counted = new io.seawall.testing.fixture.Link(store);

        public final Seawall seawall;
        public final SeawallCache<Integer, String> cache;

        public Node() {
            this(Map.of());
        }

        public Node(Map<String, String> settings) {
            seawall = new NodeBuilder()
                    .store(() -> counted)
                    .settings(settings)
                    .scheduler(store.host)
                    .executor(store.host)
                    .random(random.split())
                    .build();
            cache = seawall.cache("rows", Integer.class, String.class).build(key -> database);
            store.host.setImmediate(false);
        }

        public String get(int key) {
            return await(cache.getAsync(key));
        }

        public String getFromSnapshot(int key, long since, String value) {
            return await(cache.getAsync(
                    key,
                    same -> CompletableFuture.completedFuture(value),
                    ReadOptions.<String>defaults().since(since)));
        }

        public Delivery invalidate(int key) {
            return await(cache.invalidateAsync(key));
        }

        public List<String> pendingInvalidations() {
            return seawall.health().problems().stream()
                    .filter(problem -> problem.kind() == Health.Kind.CHANGES_DEFERRED)
                    .map(Health.Problem::detail)
                    .toList();
        }

        public void reconnect() {
            store.toPrimary.disconnect();
            store.reportChangesMayBeLost();
            store.toPrimary.reconnect();
        }
    }

    /** Gives the nodes that are made from now on client tracking. */
    protected void useTracking() {
        servers.tracking = SimulatedTracking.Flaw.NONE;
    }

    protected Partition partitionOf(int key) {
        return servers.partitionOf(new EntryKey("rows", Integer.toString(key)));
    }

    protected void pass(long millis) {
        clock.advance(Duration.ofMillis(millis));
    }

    protected <T> T await(CompletableFuture<T> call) {
        for (int millis = 0; millis < 20_000 && !call.isDone(); millis++) {
            pass(1);
        }
        assertThat(call).isDone();
        return call.join();
    }
}
