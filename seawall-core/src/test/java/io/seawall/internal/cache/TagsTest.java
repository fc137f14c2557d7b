package io.seawall.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.seawall.Delivery;
import io.seawall.ReadOptions;
import io.seawall.SeawallCache;
import io.seawall.spi.EntryKey;
import io.seawall.spi.StoredValue;
import io.seawall.testing.fixture.Backend;
import io.seawall.testing.fixture.Backends;
import io.seawall.testing.fixture.Call;
import io.seawall.testing.fixture.Fault;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.Fleet.Node;
import io.seawall.testing.fixture.FleetTestBase;
import io.seawall.testing.fixture.Gate;
import io.seawall.testing.fixture.Link.Op;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;

@ParameterizedClass
@Backends
class TagsTest extends FleetTestBase {
    private static final String TAG = "product:42";

    TagsTest(Backend backend) {
        super(Fleet.on(backend));
    }

    @Test
    void aTagEndsExactlyTheEntriesThatHaveItInEveryCache() {
        Node node = fleet.node();
        SeawallCache<String, String> pages = tagged(node, "pages");
        SeawallCache<String, String> lists = tagged(node, "lists");
        List<Supplier<String>> reads =
                List.of(() -> pages.get("41 42"), () -> lists.get("42"), () -> pages.get("41 43"), () -> pages.get(""));
        assertThat(reads).map(Supplier::get).containsOnly("v1");
        awaitFills(node);
        row.commit();

        assertThat(fleet.node().seawall().invalidateTag(TAG)).isEqualTo(Delivery.DELIVERED);

        assertThat(reads).map(Supplier::get).containsExactly("v2", "v2", "v1", "v1");
        assertThat(reads).map(Supplier::get).containsExactly("v2", "v2", "v1", "v1");
        assertThat(row.loads()).isEqualTo(6);
    }

    @Test
    void aLoadThatLearnsItsTagsFromItsResultCannotStoreAnOldOne() {
        SeawallCache<String, String> cache = tagged(fleet.node(), Fleet.CACHE);
        Gate gate = fleet.gate();
        Call<String> load = startLoad(cache, gate);
        Node late = fleet.node();
        row.commit();
        late.seawall().invalidateTag(TAG);
        CompletableFuture<String> sameNode = cache.getAsync(KEY);
        CompletableFuture<String> otherNode = startWaiting(late);

        gate.open();

        assertThat(load.result()).isEqualTo("v1");
        assertThat(List.of(resultOf(sameNode), resultOf(otherNode))).containsOnly("v2");
    }

    @Test
    void aWaiterTakesAnEndedValueWhoseLoadBeganAfterItCame() {
        Node node = fleet.node();
        Gate first = fleet.gate();
        Gate second = fleet.gate();
        SeawallCache<String, String> cache = tagged(node, Fleet.CACHE);
        startLoad(cache, first);
        Node other = fleet.node();
        CompletableFuture<String> waiter = startWaiting(other);
        Fault asleep = other.link().commands().hold();
        row.commit();
        node.seawall().invalidateTag(TAG);
        fleet.pass(Duration.ofMillis(20));
        first.open();
        Call<String> again = startLoad(cache, second);
        row.commit();
        node.seawall().invalidateTag(TAG);
        second.open();
        assertThat(again.result()).isEqualTo("v2");
        await().until(() -> node.link().answered(Op.FILL) == 2);

        asleep.end();

        assertThat(resultOf(waiter)).isEqualTo("v2");
        assertThat(row.loads()).isEqualTo(2);
    }

    @Test
    void aSnapshotFromBeforeTheTagChangedIsNeitherStoredNorShared() {
        Node node = fleet.node();
        SeawallCache<String, String> cache = tagged(node, Fleet.CACHE);
        ReadOptions<String> transaction =
                ReadOptions.<String>defaults().since(node.seawall().nanoTime());
        row.commit();
        fleet.node().seawall().invalidateTag(TAG);

        assertThat(cache.get(KEY, key -> "v1", transaction)).isEqualTo("v1");
        assertThat(cache.get(KEY)).isEqualTo("v2");
    }

    @Test
    void aValueLoadedWhileTheDatabaseSettlesLivesNoLongerThanThat() {
        Node node = fleet.node(Map.of("defaults.settle", "1m", "defaults.ttl", "1h"));
        SeawallCache<String, String> cache = tagged(node, Fleet.CACHE);
        node.seawall().invalidateTag(TAG);
        cache.get(KEY);
        awaitFills(node);

        StoredValue stored =
                node.link().read(new EntryKey(Fleet.CACHE, KEY)).join().currentValue();
        assertThat(Duration.ofNanos(stored.keepUntil() - node.seawall().nanoTime()))
                .isLessThan(Duration.ofMinutes(2));
    }

    @Test
    void aLocalCopySendsNoCommandAndEndsWithItsTag() {
        Node node = fleet.node(Map.of("defaults.local", "all", "defaults.max-lag", "5m"));
        SeawallCache<String, String> cache = tagged(node, Fleet.CACHE);
        cache.get(KEY);
        awaitFills(node);
        cache.get(KEY);
        node.seawall().invalidateTag("product:41");
        await().until(() -> node.link().answered(Op.PEEK) == node.link().sent(Op.PEEK));
        int reads = node.link().sent(Op.READ) + node.link().sent(Op.PEEK);

        assertThat(Stream.generate(() -> cache.get(KEY)).limit(100)).containsOnly("v1");
        assertThat(node.link().sent(Op.READ) + node.link().sent(Op.PEEK)).isEqualTo(reads);

        row.commit();
        node.seawall().invalidateTag(TAG);
        assertThat(cache.get(KEY)).isEqualTo("v2");

        row.commit();
        fleet.node().seawall().invalidateTag(TAG);
        await().until(() -> cache.get(KEY).equals("v3"));
    }

    @Test
    void aCopyEndsWithinMaxLagIfTheMessageIsLost() {
        Node node = fleet.node(Map.of("defaults.local", "all", "defaults.max-lag", "300ms"));
        SeawallCache<String, String> cache = tagged(node, Fleet.CACHE);
        cache.get(KEY);
        awaitFills(node);
        node.link().pubSubMessages().hold();
        row.commit();
        fleet.node().seawall().invalidateTag(TAG);

        for (int i = 0; i < 3; i++) {
            cache.get(KEY);
            fleet.pass(Duration.ofMillis(100));
        }

        assertThat(cache.get(KEY)).isEqualTo("v2");
    }

    @Test
    void aTagThatDidNotArriveHoldsOnItsNodeAndIsDeliveredLater() {
        Node node = fleet.node();
        SeawallCache<String, String> cache = tagged(node, Fleet.CACHE);
        SeawallCache<String, String> other = tagged(fleet.node(), Fleet.CACHE);
        cache.get(KEY);
        cache.get("41");
        awaitFills(node);
        Fault broken = node.link().commands(Op.CLEAR).fail();
        row.commit();

        assertThat(node.seawall().invalidateTag(TAG)).isEqualTo(Delivery.DEFERRED);
        assertThat(List.of(cache.get(KEY), cache.get("41"), other.get(KEY))).containsExactly("v2", "v1", "v1");
        assertThat(node.seawall().health().problems())
                .singleElement()
                .asString()
                .contains("1 tags");

        broken.end();
        fleet.passUntil(() -> !node.seawall().health().isDegraded());
        assertThat(other.get(KEY)).isEqualTo("v2");
    }

    @Test
    void aReplyThatWentAheadOfAPendingTagIsNotServed() {
        Node node = fleet.node();
        SeawallCache<String, String> cache = tagged(node, Fleet.CACHE);
        cache.get(KEY);
        awaitFills(node);
        Fault broken = node.link().commands(Op.CLEAR).fail();
        row.commit();
        node.seawall().invalidateTag(TAG);
        Fault late = node.link().replies(Op.READ).first(1).hold();
        CompletableFuture<String> read = cache.getAsync(KEY);
        late.awaitCaught(1);
        broken.end();
        fleet.passUntil(() -> !node.seawall().health().isDegraded());

        late.end();

        assertThat(resultOf(read)).isEqualTo("v2");
    }

    @Test
    void putsAndBulkLoadsAndAbsencesAreTagged() {
        Node node = fleet.node();
        SeawallCache<String, String> cache = tagged(node, Fleet.CACHE);
        cache.put("42 1", "put");
        cache.putAsync("2", "put", null, List.of(TAG)).join();
        cache.getAll(List.of("42 3"), keys -> Map.of("42 3", "bulk"));
        cache.get("42 4", key -> null);
        cache.get("5", row, ReadOptions.<String>defaults().tags(value -> List.of(TAG)));
        awaitFills(node);
        List<String> keys = List.of("42 1", "2", "42 3", "42 4", "5");
        assertThat(keys).map(key -> cache.getOrDefault(key, "none")).doesNotContain("none");

        node.seawall().invalidateTagAsync(TAG).join();

        assertThat(keys).map(key -> cache.getOrDefault(key, "none")).containsOnly("none");
    }

    @Test
    void aFunctionThatIsNotWrittenForNullLeavesAnAbsenceWithoutTags() {
        SeawallCache<String, String> cache = fleet.node()
                .seawall()
                .cache(Fleet.CACHE, String.class, String.class)
                .tags((key, value) -> List.of(value.trim()))
                .build(key -> null);

        assertThat(cache.get(KEY)).isNull();
        assertThat(cache.getOrDefault(KEY, "none")).isNull();
    }

    @Test
    void anEntryFromBeforeItsCacheHadTagsIsLoadedOnceMore() {
        warm(fleet.node());
        Node node = fleet.node();
        SeawallCache<String, String> cache = tagged(node, Fleet.CACHE);
        row.commit();

        assertThat(List.of(cache.get(KEY), cache.get(KEY), newCache().get(KEY))).containsOnly("v2");
        assertThat(row.loads()).isEqualTo(2);
    }

    @Test
    void anEntryWithoutItsTagsIsNotServedFromACopyOrByAPeek() {
        Node node = fleet.node(Map.of("defaults.local", "all", "defaults.max-lag", "5m"));
        SeawallCache<String, String> plain = warm(node);
        plain.get(KEY);
        SeawallCache<String, String> cache = tagged(node, Fleet.CACHE);
        row.commit();
        node.seawall().invalidateTag(TAG);

        assertThat(cache.getIfPresent(KEY)).isNull();
        assertThat(cache.get(KEY)).isEqualTo("v2");
    }

    @Test
    void tagsOfAnyLengthWorkButNotTooManyOrBlankOnes() {
        Node node = fleet.node();
        SeawallCache<String, String> cache = tagged(node, Fleet.CACHE);
        String huge = "长".repeat(100_000);
        String most = IntStream.range(0, 1_000).mapToObj(Integer::toString).collect(Collectors.joining(" "));
        List<String> keys = List.of(huge, most, most + " 1000");
        keys.forEach(key -> cache.put(key, "put"));
        assertThat(keys).map(cache::getIfPresent).containsExactly("put", "put", null);
        assertThat(node.seawall().health().problems())
                .singleElement()
                .asString()
                .contains("1001 tags");

        node.seawall().invalidateTag("product:" + huge);
        node.seawall().invalidateTag("product:999");

        assertThat(keys).map(cache::getIfPresent).containsOnlyNulls();
        assertThatThrownBy(() -> node.seawall().invalidateTag(" ")).hasMessageContaining("blank");
    }

    /** A key is the numbers of the products on its page. */
    private SeawallCache<String, String> tagged(Node node, String name) {
        return node.seawall()
                .cache(name, String.class, String.class)
                .tags((key, value) -> Arrays.stream(key.split(" "))
                        .filter(id -> !id.isEmpty())
                        .map(id -> "product:" + id)
                        .toList())
                .build(row);
    }

    private static void awaitFills(Node node) {
        await().until(() -> node.link().answered(Op.FILL) == node.link().sent(Op.FILL));
    }
}
