package io.seawall.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.ReadOptions;
import io.seawall.SeawallCache;
import io.seawall.testing.fixture.Backend;
import io.seawall.testing.fixture.Backends;
import io.seawall.testing.fixture.Call;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.Fleet.Node;
import io.seawall.testing.fixture.FleetTestBase;
import io.seawall.testing.fixture.Gate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;

@ParameterizedClass
@Backends
class ClearTest extends FleetTestBase {
    ClearTest(Backend backend) {
        super(Fleet.on(backend));
    }

    @Test
    void loadsStayOneAtATimeThroughClears() {
        SeawallCache<String, String> cache = newCache();
        Gate gate = fleet.gate();
        Call<String> load = startLoad(cache, gate);
        row.commit();
        cache.clear();
        List<CompletableFuture<String>> waiters =
                Stream.generate(fleet::node).limit(3).map(this::startWaiting).toList();
        assertThat(row.loads()).isOne();

        gate.open();

        assertThat(load.result()).isEqualTo("v1");
        assertThat(waiters).extracting(FleetTestBase::resultOf).containsOnly("v2");
        assertThat(row.loads()).isEqualTo(2);
    }

    @Test
    void transactionsThatBeginAfterAClearShareOneLoad() {
        Node node = fleet.node();
        SeawallCache<String, String> cache = warm(node);
        row.commit();
        cache.clear();
        fleet.pass(Duration.ofMillis(10));
        ReadOptions<String> transaction =
                ReadOptions.<String>defaults().since(node.seawall().nanoTime());

        List<Call<String>> calls = Stream.generate(() -> fleet.call(() -> cache.get(KEY, row, transaction)))
                .limit(20)
                .toList();

        assertThat(calls).extracting(Call::result).containsOnly("v2");
        assertThat(row.loads()).isEqualTo(2);
    }

    @Test
    void aScopeIsClearedAloneInLocalCopiesToo() {
        SeawallCache<String, String> cache =
                fleet.node(Map.of("defaults.local", "all")).cache(row);
        List<String> keys = List.of("<<ann>>1", "<<ann>>" + "x".repeat(300), "<<bob>>1", "1");
        keys.forEach(key -> cache.put(key, "old"));
        keys.forEach(cache::get);

        cache.clearAsync("ann").join();

        assertThat(keys).map(cache::get).containsExactly("v1", "v1", "old", "old");
        assertThatThrownBy(() -> cache.clearAsync("a>b")).hasMessageContaining("digest");
    }
}
