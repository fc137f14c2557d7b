package io.seawall.testing.detection;

import static io.seawall.testing.fixture.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.Seawall;
import io.seawall.redis.RedisStore;
import io.seawall.testing.RedisServer;
import java.util.Map;
import org.junit.jupiter.api.Test;

class IdleNodeTest {

    @Test
    void anIdleNodeSendsAtMostThreeCommandsASecond() {
        try (RedisServer redis = RedisServer.start();
                Seawall node = Seawall.builder()
                        .store(RedisStore.connect(redis.uri()))
                        .settings(Map.of("namespace", "idle", "redis.timeout", "20s"))
                        .build()) {
            node.cache("items", String.class, String.class).build(key -> "value");
            await().until(() -> redis.commands().info("commandstats").contains("cmdstat_hget:"));
            long start = System.nanoTime();
            long before = redis.commandCount();
            // A loaded machine only spreads these over more time.
            await().until(() -> redis.commandCount() - before >= 12);
            assertThat((System.nanoTime() - start) / 1e9).isGreaterThan(12 / 3.0);
        }
    }
}
