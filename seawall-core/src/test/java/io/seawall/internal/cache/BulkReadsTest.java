package io.seawall.internal.cache;

import static io.seawall.testing.fixture.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.seawall.LoadException;
import io.seawall.SeawallCache;
import io.seawall.testing.fixture.Call;
import io.seawall.testing.fixture.SteppedTestBase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BulkReadsTest extends SteppedTestBase {

    private final List<Set<String>> batches = new CopyOnWriteArrayList<>();

    @Test
    void oneBulkLoadFetchesTheMissesAndTheResultKeepsTheOrderAsked() {
        SeawallCache<String, String> cache = bulkCache();
        cache.put("b", "cached");

        Map<String, String> values = cache.getAll(List.of("c", "b", "none", "a", "c"));

        assertThat(values).containsExactly(entry("c", "c!"), entry("b", "cached"), entry("a", "a!"));
        assertThat(bulkCache().getAll(List.of("a", "none", "c"))).containsOnlyKeys("a", "c");
        assertThat(batches).containsExactly(Set.of("c", "none", "a"));
    }

    @Test
    @SuppressWarnings("Incomparable") // The mistake under test.
    void aLoadedMapThatThrowsLeavesNoPermitOrLeaseBehind() {
        record Unordered(long id) {}
        SeawallCache<Unordered, String> cache = node("max-loads=1")
                .cache("items", Unordered.class, String.class)
                .build(this::load);
        Unordered key = new Unordered(1);

        assertThatThrownBy(() -> cache.getAll(List.of(key), keys -> new TreeMap<>()))
                .isInstanceOf(ClassCastException.class);
        pass(1);
        cache.getAsync(key);
        runBackground();

        assertThat(cache.getIfPresent(key)).isEqualTo("v1");
    }

    @Test
    void keysThatWereNotAskedForAreNotStored() {
        SeawallCache<String, String> cache = bulkCache();

        assertThat(cache.getAll(List.of("a"), keys -> Map.of("a", "1", "b", "2")))
                .containsOnlyKeys("a");
        assertThat(cache.getIfPresent("b")).isNull();
    }

    @Test
    void withoutABulkLoaderEachMissIsLoadedAlone() {
        assertThat(cache("max-loads=1").getAll(List.of("a", "b"))).containsExactly(entry("a", "v1"), entry("b", "v2"));
    }

    @Test
    void aLongListIsLoadedAThousandKeysAtATime() {
        assertThat(bulkCache().getAll(keys(0, 2_500))).hasSize(2_500);
        assertThat(batches).extracting(Set::size).containsExactly(1_000, 1_000, 500);
    }

    @Test
    void aBatchLoadsTheKeysThatItWonBeforeItWaitsForTheOthers() {
        SlowRead holder = readSlowly(cache(), "b");
        SeawallCache<String, String> cache = bulkCache();

        Call<Map<String, String>> all = fleet.call(() -> cache.getAll(List.of("a", "b", "c")));
        await().until(() -> cache.getIfPresent("c") != null);
        assertThat(all.isDone()).isFalse();
        holder.load.complete("elsewhere");

        assertThat(all.result()).containsExactly(entry("a", "a!"), entry("b", "elsewhere"), entry("c", "c!"));
        assertThat(batches).containsExactly(Set.of("a", "c"));
    }

    @Test
    void batchesThatOverlapAcrossNodesLoadEachKeyOnce() {
        List<SeawallCache<String, String>> caches = List.of(bulkCache(), bulkCache(), bulkCache());
        for (int round = 0; round < 30; round++) {
            List<Call<Map<String, String>>> reads = new ArrayList<>();
            for (int reader = 0; reader < 6; reader++) {
                SeawallCache<String, String> cache = caches.get(reader % 3);
                List<String> keys = new ArrayList<>(keys(round * 100 + reader * 10, 50));
                if (reader % 2 == 0) {
                    Collections.reverse(keys);
                }
                reads.add(fleet.call(() -> cache.getAll(keys)));
            }
            assertThat(reads).allSatisfy(read -> assertThat(read.result()).hasSize(50));
        }

        assertThat(batches.stream().flatMap(Set::stream)).containsExactlyInAnyOrderElementsOf(keys(0, 3_000));
    }

    @Test
    void aFailedBulkLoadReachesItsCallerAndFreesEveryKey() {
        SeawallCache<String, String> cache = bulkCache("max-loads=1");
        IOException failure = new IOException("no connection");

        assertThatThrownBy(() -> cache.getAll(List.of("a", "b"), keys -> {
                    throw failure;
                }))
                .isInstanceOf(LoadException.class)
                .hasCause(failure);

        pass(1);
        assertThat(cache.getAll(List.of("a", "b"))).hasSize(2);
    }

    @Test
    void theReloadsThatOneReadStartsAreOneBulkLoad() {
        SeawallCache<String, String> cache = bulkCache("strategy=logical");
        cache.put("a", "old");
        cache.put("b", "old");
        pass(100);

        assertThat(cache.getAll(List.of("a", "b"))).containsExactly(entry("a", "old"), entry("b", "old"));
        runBackground();

        assertThat(batches).containsExactly(Set.of("a", "b"));
        assertThat(cache.get("b")).isEqualTo("b!");
    }

    @Test
    void twoSpellingsOfOneKeyInABatchShareItsLoad() {
        SeawallCache<Object, String> cache =
                node().cache("items", Object.class, String.class).build();

        Map<Object, String> values =
                cache.getAll(List.of(1, 1L), keys -> keys.stream().collect(Collectors.toMap(key -> key, this::load)));

        assertThat(values).containsExactly(entry(1, "v1"), entry(1L, "v1"));
    }

    private SeawallCache<String, String> bulkCache(String... defaults) {
        return node(defaults)
                .cache("items", String.class, String.class)
                .bulkLoader(keys -> {
                    batches.add(Set.copyOf(keys));
                    return keys.stream()
                            .filter(key -> !key.equals("none"))
                            .collect(Collectors.toMap(key -> key, key -> key + "!"));
                })
                .build();
    }

    private static List<String> keys(int from, int count) {
        return IntStream.range(from, from + count).mapToObj(i -> "k" + i).toList();
    }
}
