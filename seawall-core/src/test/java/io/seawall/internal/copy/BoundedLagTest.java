package io.seawall.internal.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.Loader;
import io.seawall.SeawallCache;
import io.seawall.spi.Lease;
import io.seawall.testing.fixture.Backend;
import io.seawall.testing.fixture.Call;
import io.seawall.testing.fixture.Change;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.Fleet.Node;
import io.seawall.testing.fixture.FleetTestBase;
import io.seawall.testing.fixture.Gate;
import io.seawall.testing.fixture.Link.Op;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How long a copy or an ageing value outlives a change, on a clock that moves only when told to. */
class BoundedLagTest extends FleetTestBase {
    private static final Duration MAX_LAG = Duration.ofSeconds(1);
    private static final Duration STEP = Duration.ofMillis(100);

    BoundedLagTest() {
        super(Fleet.on(Backend.MEMORY).set("defaults.local", "all").set("defaults.jitter", "0"));
    }

    @Test
    void aCopyThatIsReadIsConfirmedWithoutMovingItsValue() {
        Node node = fleet.node();
        SeawallCache<String, String> cache = warm(node);
        int reads = node.link().sent(Op.READ);

        readSteadily(cache, MAX_LAG.multipliedBy(5));

        assertThat(node.link().sent(Op.READ)).isEqualTo(reads);
        assertThat(node.link().sent(Op.PEEK)).isBetween(5, 20);
    }

    @ParameterizedTest
    @EnumSource
    void aCopyIsNotConfirmedAfterAChangeWhoseMessageIsLost(Change change) {
        Node deaf = fleet.node();
        SeawallCache<String, String> cache = warm(deaf);
        deaf.link().pubSubMessages().drop();
        change.commit(row, newCache());
        assertThat(cache.get(KEY)).isEqualTo("v1");

        assertThat(readSteadily(cache, MAX_LAG)).isEqualTo("v2");
    }

    @Test
    void trustCountsFromWhenTheCommandWasSent() {
        SeawallCache<String, String> writer = warm(fleet.node());
        Node deaf = fleet.node();
        SeawallCache<String, String> cache = deaf.cache(row);
        deaf.link().pubSubMessages().drop();
        deaf.link().replies(Op.READ).first(1).delay(MAX_LAG.minus(STEP));
        CompletableFuture<String> slow = cache.getAsync(KEY);
        Change.INVALIDATE.commit(row, writer);

        fleet.pass(MAX_LAG);

        assertThat(resultOf(slow)).isEqualTo("v1");
        assertThat(cache.get(KEY)).isEqualTo("v2");
    }

    @Test
    void aNodeThatKnowsItIsDeafTrustsCopiesOnlyBriefly() {
        Node node = fleet.node();
        SeawallCache<String, String> cache = warm(node);
        SeawallCache<String, String> writer = newCache();
        node.link().subscribed(false);

        Change.INVALIDATE.commit(row, writer);
        fleet.pass(STEP);
        assertThat(cache.get(KEY)).isEqualTo("v2");
        Change.INVALIDATE.commit(row, writer);
        fleet.pass(STEP);
        assertThat(cache.get(KEY)).isEqualTo("v3");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 90})
    void logicalNeverServesAnInvalidatedValue(int ageInSeconds) {
        fleet.set("defaults.strategy", "logical").set("defaults.ttl", "1m");
        SeawallCache<String, String> cache = warm(fleet.node());
        SeawallCache<String, String> writer = newCache();
        fleet.pass(Duration.ofSeconds(ageInSeconds));
        Change.INVALIDATE.commit(row, writer);
        assertThat(cache.get(KEY)).isEqualTo("v2");

        Change.INVALIDATE.commit(row, writer);
        IllegalStateException down = new IllegalStateException("The database is down");
        Loader<String, String> failing = key -> {
            throw down;
        };
        for (SeawallCache<String, String> reader : List.of(cache, writer, cache)) {
            assertThatThrownBy(() -> reader.get(KEY, failing)).isSameAs(down);
            assertThat(reader.getIfPresent(KEY)).isNull();
            fleet.pass(Lease.LONGEST_PAUSE);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"caller", "background"})
    void anEarlyReloadThatAChangeOvertakesReachesNoLaterReader(String reload) {
        fleet.set("defaults.strategy", "refresh-ahead").set("defaults.reload", reload);
        SeawallCache<String, String> cache = warm(fleet.node());
        SeawallCache<String, String> writer = newCache();
        fleet.pass(Duration.ofMinutes(9));
        Gate gate = fleet.gate();
        Call<String> reloader = startLoad(cache, gate);
        Change.INVALIDATE.commit(row, writer);
        CompletableFuture<String> later = cache.getAsync(KEY);

        gate.open();

        assertThat(reloader.result()).isEqualTo("v1");
        assertThat(List.of(resultOf(later), cache.get(KEY), writer.get(KEY))).containsOnly("v2");
    }

    private String readSteadily(SeawallCache<String, String> cache, Duration span) {
        String last = null;
        for (long step = 0; step < span.dividedBy(STEP); step++) {
            fleet.pass(STEP);
            last = cache.get(KEY);
        }
        return last;
    }
}
