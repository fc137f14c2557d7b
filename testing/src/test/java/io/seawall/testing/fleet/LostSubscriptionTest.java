package io.seawall.testing.fleet;

import static io.seawall.testing.fixture.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.KillArgs;
import io.seawall.SeawallCache;
import io.seawall.testing.RedisServer;
import io.seawall.testing.fixture.Backend;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.Fleet.Node;
import org.junit.jupiter.api.Test;

class LostSubscriptionTest extends FleetScene {

    LostSubscriptionTest() {
        super(Fleet.on(Backend.REDIS).set("defaults.local", "all"));
    }

    @Test
    void aChangeShowsWithinMaxLagAndTheSubscriptionReturns() {
        Node node = fleet.node();
        SeawallCache<String, String> cache = warm(node);
        SeawallCache<String, String> writer = newCache();
        RedisServer redis = Backend.REDIS.primaries().get(0);

        assertThat(redis.commands().clientKill(KillArgs.Builder.typePubsub())).isPositive();
        Change.INVALIDATE.commit(row, writer);

        long limit = now() + cache.settings().maxLag().toNanos();
        await().until(() -> {
            long asked = now();
            boolean isNew = cache.get(KEY).equals("v2");
            assertThat(isNew || asked < limit).as("new, or within max-lag").isTrue();
            return isNew;
        });
        int heard = node.link().noticesHeard();
        await().until(() -> {
            writer.invalidate("another key");
            return node.link().noticesHeard() > heard;
        });
    }
}
