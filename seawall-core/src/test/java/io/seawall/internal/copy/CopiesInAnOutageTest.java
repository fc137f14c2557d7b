package io.seawall.internal.copy;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.SeawallCache;
import io.seawall.testing.fixture.Fault;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.Link;
import io.seawall.testing.fixture.SteppedTestBase;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A key with a local copy keeps answering, at whatever point of its life the store fails. */
class CopiesInAnOutageTest extends SteppedTestBase {
    private final Fleet.Node node =
            node(builder -> {}, "local=all", "strategy=refresh-ahead", "reload=caller", "ttl=2s");
    private final SeawallCache<String, String> cache = node.cache(this::load);

    @Test
    void aCopyThatCannotBeConfirmedIsReloadedBeforeItsTrustEnds() {
        cache.get(KEY);
        node.link().commands().fail();

        for (int round = 0; round < 10; round++) {
            String held = cache.get(KEY);
            passMillis(510);
            SlowRead reloader = readUntilOneLoads();
            passMillis(300);
            assertThat(read()).isCompletedWithValue(held);
            reloader.load.complete("round " + round);
            runBackground();
        }
    }

    @Test
    void onlyOneReaderWaitsForALeaseThatDoesNotCome() {
        readUntilReloadIsDue();
        node.link().commands(Link.Op.ACQUIRE).hold();
        assertThat(read()).isNotDone();

        passMillis(110);

        assertThat(read()).isCompletedWithValue("v1");
    }

    @Test
    void nobodyWaitsForTheFillOfAReload() {
        readUntilReloadIsDue();
        node.link().commands(Link.Op.FILL).hold();
        assertThat(read()).isCompletedWithValue("v2");

        passMillis(500);

        assertThat(read()).isCompletedWithValue("v2");
    }

    @Test
    void anUnansweredFillIsTrustedForMaxLagFromItsLease() {
        readUntilReloadIsDue();
        node.link().commands(Link.Op.FILL).hold();
        SlowRead reloader = readUntilOneLoads();
        passMillis(300);
        reloader.load.complete("reloaded");
        runBackground();

        passMillis(700);

        assertThat(read()).isNotDone();
    }

    @Test
    void aReloadThatAChangeOvertookDoesNotStandInForItsFill() {
        readUntilReloadIsDue();
        node.link().commands(Link.Op.FILL).hold();
        SlowRead reloader = readUntilOneLoads();
        cache().invalidate(KEY);
        runBackground();
        reloader.load.complete("old");
        runBackground();

        assertThat(read()).isNotDone();
    }

    @Test
    void aReloadWhoseFillIsRefusedLeavesNoCopy() {
        readUntilReloadIsDue();
        node.link().pubSubMessages().drop();
        SlowRead reloader = readUntilOneLoads();
        cache().invalidate(KEY);
        reloader.load.complete("old");
        runBackground();

        assertThat(read()).isCompletedWithValue("v2");
    }

    @Test
    void losingTheSubscriptionLeavesTimeForAReloadButNoMore() {
        cache.get(KEY);
        node.link().commands().fail();
        node.link().subscribed(false);

        readUntilOneLoads();

        assertThat(read()).isCompletedWithValue("v1");
        passMillis(80);
        assertThat(read()).isNotDone();
    }

    @Test
    void aLeaseWhoseFillFailedIsFreedWhenTheStoreReturns() {
        SlowRead holder = readSlowly(cache, KEY);
        Fault outage = node.link().commands().fail();
        holder.load.complete("loaded");
        runBackground();
        passMillis(500);
        outage.end();

        passMillis(100);

        assertThat(readSlowly(cache(), KEY).loading).isTrue();
    }

    private void readUntilReloadIsDue() {
        for (int step = 0; step < 15; step++) {
            assertThat(read()).isCompletedWithValue("v1");
            passMillis(100);
        }
    }

    /** The first reader may have a confirmation to send instead. */
    private SlowRead readUntilOneLoads() {
        SlowRead first = readSlowly(cache, KEY);
        SlowRead loader = first.loading ? first : readSlowly(cache, KEY);
        assertThat(loader.loading).isTrue();
        return loader;
    }

    private CompletableFuture<String> read() {
        CompletableFuture<String> result = cache.getAsync(KEY);
        runBackground();
        return result;
    }
}
