package io.seawall.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.BulkLoader;
import io.seawall.ReadOptions;
import io.seawall.SeawallCache;
import io.seawall.spi.Caller;
import io.seawall.testing.fixture.Backend;
import io.seawall.testing.fixture.Backends;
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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;

/** {@code getAll} with options, and without blocking. */
@ParameterizedClass
@Backends
class BulkOptionsTest extends FleetTestBase {
    private static final List<String> KEYS = List.of("c", "b", "a");

    private final List<Set<String>> batches = new CopyOnWriteArrayList<>();
    private final Node node;
    private final SeawallCache<String, String> cache;

    BulkOptionsTest(Backend backend) {
        super(Fleet.on(backend));
        node = fleet.node();
        cache = node.bulkCache(this::loadAll);
    }

    @Test
    void anAsynchronousReadWaitsForNeitherTheStoreNorItsOneBulkLoad() {
        cache.put("b", "put");
        Fault slow = node.link().replies(Op.READ).hold();
        Gate gate = fleet.gate();

        CompletableFuture<Map<String, String>> read =
                cache.getAllAsync(KEYS, keys -> gate.pass(loadAll(keys)), ReadOptions.defaults());
        slow.end();
        gate.awaitArrivals(1);
        assertThat(read).isNotDone();
        gate.open();

        assertThat(resultOf(read)).containsExactly(Map.entry("c", "c!"), Map.entry("b", "put"), Map.entry("a", "a!"));
        assertThat(resultOf(cache.getAllAsync(KEYS))).hasSize(3);
        assertThat(batches).containsExactly(Set.of("a", "c"));
    }

    @Test
    void anAsynchronousReadOfManyKeysGoesInChunksOrOneByOne() {
        List<String> keys =
                IntStream.range(0, 1_100).mapToObj(Integer::toString).toList();

        assertThat(resultOf(cache.getAllAsync(keys)).keySet()).containsExactlyElementsOf(keys);
        assertThat(batches).map(Set::size).containsExactly(1_000, 100);
        assertThat(resultOf(newCache().getAllAsync(KEYS))).containsOnlyKeys(KEYS);
        assertThat(row.loads()).isEqualTo(3);
    }

    @Test
    void anAsynchronousReadFailsWithItsLoadersOwnException() {
        RuntimeException down = new CompletionException(new IllegalStateException("The database is down"));
        BulkLoader<String, String> failing = keys -> {
            throw down;
        };

        CompletableFuture<Map<String, String>> read = cache.getAllAsync(KEYS, failing, ReadOptions.defaults());

        Throwable thrown = resultOf(read.handle((found, failure) -> failure));
        assertThat(thrown).isSameAs(down);
        assertThatThrownBy(() -> cache.getAll(List.of("z"), failing)).isSameAs(down);
    }

    @Test
    void storeIfTtlAndTagsApplyToEachValue() {
        ReadOptions<String> options = ReadOptions.<String>defaults()
                .storeIf(value -> !value.equals("a!"))
                .ttl(value -> value.equals("b!") ? Duration.ZERO : null)
                .tags(List::of);

        assertThat(cache.getAll(KEYS, this::loadAll, options)).hasSize(3);

        assertThat(KEYS).map(cache::getIfPresent).containsExactly("c!", null, null);
        node.seawall().invalidateTag("c!");
        assertThat(cache.getIfPresent("c")).isNull();
    }

    @Test
    void aTransactionMakesOneLoadAndStoresOnlyTheKeysThatHaveNotChanged() {
        ReadOptions<String> transaction =
                ReadOptions.<String>defaults().since(node.seawall().nanoTime()).holdingConnection();
        cache.invalidate("b");

        assertThat(cache.getAll(KEYS, this::loadAll, transaction)).hasSize(3);

        assertThat(batches).containsExactly(Set.copyOf(KEYS));
        assertThat(KEYS).map(cache::getIfPresent).containsExactly("c!", null, "a!");
    }

    @Test
    void aTransactionThatHasWrittenTakesHitsAndStoresNothing() {
        cache.put("b", "put");

        assertThat(cache.getAll(
                        KEYS, this::loadAll, ReadOptions.<String>defaults().withUncommittedWrites()))
                .containsValues("c!", "put", "a!");

        assertThat(batches).containsExactly(Set.of("a", "c"));
        assertThat(KEYS).map(cache::getIfPresent).containsExactly(null, "put", null);
    }

    @Test
    void aCallerThatBypassesTheCacheLoadsEveryKey() {
        cache.put("b", "put");
        Caller bypassing = new Caller() {
            @Override
            public boolean bypassesCache() {
                return true;
            }
        };

        assertThat(cache.getAll(
                        KEYS, this::loadAll, ReadOptions.<String>defaults().by(bypassing)))
                .containsValues("c!", "b!", "a!");

        assertThat(batches).containsExactly(Set.copyOf(KEYS));
    }

    private Map<String, String> loadAll(Set<String> keys) {
        batches.add(Set.copyOf(keys));
        return keys.stream().collect(Collectors.toMap(key -> key, key -> key + "!"));
    }
}
