package io.seawall.internal.filter;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.ReadOptions;
import io.seawall.SeawallCache;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.Fleet.Node;
import io.seawall.testing.fixture.FleetTestBase;
import io.seawall.testing.fixture.Link.Op;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ExistingKeysTest extends FleetTestBase {
    private final Set<String> table = new ConcurrentSkipListSet<>(List.of("1", "2"));
    private final AtomicInteger builds = new AtomicInteger();
    private final AtomicInteger closed = new AtomicInteger();
    private volatile Runnable duringBuild = () -> {};

    ExistingKeysTest() {
        super(Fleet.deterministic());
    }

    @Test
    void absentKeysReachNeitherTheLoaderNorTheStore() {
        Node node = fleet.node();
        SeawallCache<String, String> cache = filtered(node);

        assertThat(cache.get("1")).isEqualTo("v1");
        assertThat(cache.get("9")).isNull();
        assertThat(cache.getAsync("9").join()).isNull();
        assertThat(cache.getAll(List.of("2", "8", "9"))).containsOnlyKeys("2");
        assertThat(cache.getAll(List.of("7"), keys -> Map.of("7", "loaded"))).isEmpty();

        assertThat(row.loads()).isEqualTo(2);
        assertThat(node.link().sent(Op.ACQUIRE)).isEqualTo(2);
        assertThat(cache.stats().deniedKeys()).isEqualTo(5);
    }

    @Test
    void oneNodeBuildsItAndAgainWhenThatIsDue() {
        List<SeawallCache<String, String>> caches =
                Stream.generate(fleet::node).limit(3).map(this::filtered).toList();
        table.add("3");

        fleet.pass(Duration.ofMinutes(9));
        assertThat(caches).allMatch(cache -> cache.get("3") == null);
        assertThat(List.of(builds.get(), closed.get())).containsOnly(1);

        fleet.pass(Duration.ofMinutes(2));
        assertThat(caches).allMatch(cache -> "v1".equals(cache.get("3")));
        assertThat(builds).hasValue(2);
    }

    @Test
    void anInsertThatAnyNodeAnnouncesPassesAlsoIfItCameDuringTheBuild() {
        SeawallCache<String, String> writer = newCache();
        duringBuild = () -> insert("3", writer::invalidate);
        SeawallCache<String, String> cache = filtered(fleet.node());
        insert("4", writer::invalidate);
        insert("5", key -> writer.put(key, "put", Duration.ofSeconds(1)));

        // Their entries no longer remember the changes.
        fleet.pass(Duration.ofMinutes(2));

        assertThat(cache.getAll(List.of("3", "4", "5", "6"))).containsOnlyKeys("3", "4", "5");
        assertThat(builds).hasValue(1);
    }

    @Test
    void aClearLetsReadsPassUntilTheNextBuild() {
        SeawallCache<String, String> cache = filtered(fleet.node());
        insert("3", key -> newCache().clear());

        assertThat(cache.get("3")).isEqualTo("v1");

        fleet.pass(Duration.ofSeconds(5));
        assertThat(cache.get("9")).isNull();
        assertThat(row.loads()).isOne();
    }

    @Test
    void readsPassAfterTheStoreMayHaveLostKeysUntilTheNextBuild() {
        Node node = fleet.node();
        SeawallCache<String, String> cache = filtered(node);
        table.add("3");
        duringBuild = () -> {
            throw new IllegalStateException("Not now");
        };

        node.link().listener().changesMayBeLost(key -> true);
        fleet.pass(Duration.ofSeconds(6));
        assertThat(cache.get("3")).isEqualTo("v1");

        duringBuild = () -> {};
        fleet.pass(Duration.ofSeconds(10));
        assertThat(cache.get("9")).isNull();
        assertThat(row.loads()).isOne();
    }

    @Test
    void readsPassWhileOtherNodesMayStillBeResendingAfterAnOutage() {
        Node node = fleet.node();
        SeawallCache<String, String> cache = filtered(node);
        table.add("3");

        node.link().listener().changesInDoubt(key -> true).run();
        assertThat(cache.get("3")).isEqualTo("v1");

        fleet.pass(Duration.ofSeconds(5));
        assertThat(cache.get("9")).isNull();
        assertThat(List.of(row.loads(), builds.get())).containsOnly(1);
    }

    @Test
    void readsPassWhileOtherNodesMayStillWriteToTheOldPrimary() {
        Node node = fleet.node();
        SeawallCache<String, String> cache = filtered(node);
        node.link().listener().changesMayBeLost(key -> true);
        fleet.passUntil(() -> builds.get() == 2);

        table.add("3");

        assertThat(cache.get("3")).isEqualTo("v1");
    }

    @Test
    void aTransactionThatHasWrittenAndARefreshAreNotDenied() {
        SeawallCache<String, String> cache = filtered(fleet.node());

        assertThat(cache.get("3", row, ReadOptions.<String>defaults().withUncommittedWrites()))
                .isEqualTo("v1");
        table.add("4");
        assertThat(cache.refresh("4")).isEqualTo("v1");
    }

    @Test
    void aBuildWaitsForTheDatabaseToSettle() {
        SeawallCache<String, String> cache = filtered(fleet.node(Map.of("defaults.settle", "3s")));
        assertThat(builds).hasValue(0);
        table.add("3");

        fleet.pass(Duration.ofSeconds(3));

        assertThat(builds).hasValue(1);
        assertThat(cache.get("3")).isEqualTo("v1");
    }

    @Test
    void aBuildThatFailsShowsInHealthAndIsTriedAgain() {
        duringBuild = () -> {
            throw new IllegalStateException("The table is locked");
        };
        Node node = fleet.node();
        SeawallCache<String, String> cache = filtered(node);

        assertThat(cache.get("2")).isEqualTo("v1");
        assertThat(node.seawall().health().problems())
                .singleElement()
                .asString()
                .contains("The table is locked");
        assertThat(closed).hasValue(1);

        duringBuild = () -> {};
        fleet.pass(Duration.ofSeconds(10));
        assertThat(node.seawall().health().problems()).isEmpty();
        assertThat(cache.get("9")).isNull();
        assertThat(row.loads()).isOne();
    }

    @Test
    void aBuildThatNeverEndsIsGivenUpAndLeftToAnotherNode() {
        Node stuck = fleet.node(builder -> builder.executor(task -> {}));
        filtered(stuck);
        SeawallCache<String, String> cache = filtered(fleet.node());

        fleet.pass(Duration.ofSeconds(3_610));
        assertThat(stuck.seawall().health().problems())
                .singleElement()
                .asString()
                .contains("within an hour");

        stuck.seawall().close();
        fleet.pass(Duration.ofMinutes(11));
        assertThat(cache.get("9")).isNull();
        assertThat(row.loads()).isZero();
    }

    private void insert(String key, Consumer<String> announce) {
        table.add(key);
        announce.accept(key);
    }

    private SeawallCache<String, String> filtered(Node node) {
        SeawallCache<String, String> cache = node.seawall()
                .cache(Fleet.CACHE, String.class, String.class)
                .existingKeys(() -> {
                    builds.incrementAndGet();
                    return List.copyOf(table).stream()
                            .peek(key -> duringBuild.run())
                            .onClose(closed::incrementAndGet);
                })
                .build(key -> {
                    String value = row.load(key);
                    return table.contains(key) ? value : null;
                });
        fleet.pass(Duration.ofMillis(1));
        return cache;
    }
}
