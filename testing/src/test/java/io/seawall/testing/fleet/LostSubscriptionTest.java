package io.seawall.testing.fleet;

import static io.seawall.testing.fixture.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.KillArgs;
import io.seawall.SeawallCache;
import io.seawall.testing.RedisBackend;
import io.seawall.testing.RedisServer;
import io.seawall.testing.fixture.Change;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.Fleet.Node;
import io.seawall.testing.fixture.FleetTestBase;
import org.junit.jupiter.api.Test;

class LostSubscriptionTest extends FleetTestBase {

    LostSubscriptionTest() {
        super(Fleet.on(RedisBackend.STANDALONE).set("defaults.local", "all"));
    }

    @Test
    void aChangeShowsWithinMaxLagAndTheSubscriptionReturns() {
        Node node = fleet.node();
        SeawallCache<String, String> cache = warm(node);
        SeawallCache<String, String> writer = newCache();
        RedisServer redis = RedisBackend.STANDALONE.primaries().get(0);

        assertThat(redis.commands().clientKill(KillArgs.Builder.typePubsub())).isPositive();
        Change.INVALIDATE.commit(row, writer);

        long limit = now() + cache.settings().maxLag().toNanos();
        await().until(() -> {
            long asked = now();
            boolean isNew = cache.get(KEY).equals("v2");
            assertThat(isNew || asked < limit).as("new, or within max-lag").isTrue();
            return isNew;
        });
        int heard = node.link().messagesReceived();
        SeawallCache<String, String> other = fleet.node()
                .seawall()
                .cache("other", String.class, String.class)
                .build();
        await().until(() -> {
            other.clear();
            return node.link().messagesReceived() > heard;
        });
    }
}
