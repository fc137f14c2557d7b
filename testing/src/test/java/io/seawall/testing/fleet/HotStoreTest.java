package io.seawall.testing.fleet;

import static io.seawall.testing.fixture.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.api.sync.RedisCommands;
import io.seawall.SeawallCache;
import io.seawall.SettingsException;
import io.seawall.testing.RedisBackend;
import io.seawall.testing.RedisServer;
import io.seawall.testing.fixture.Call;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.FleetTestBase;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** These nodes keep no local copies, so that each read is a command. */
class HotStoreTest extends FleetTestBase {
    private static final String PASSWORD = "s3cret-word";

    private final RedisServer main = RedisBackend.STANDALONE.primaries().get(0);

    @AutoClose
    private final RedisServer hot = RedisServer.start("--requirepass", PASSWORD);

    HotStoreTest() {
        super(Fleet.on(RedisBackend.STANDALONE).set("defaults.local", "none"));
        fleet.set("hot-store.uri", uriWith(PASSWORD));
    }

    @Test
    void theMainRedisSeesUnderOnePercentOfAHotKeysReads() {
        // The entry is read by the clock, not by the read, so a slow machine would raise its share.
        fleet.set("defaults.max-lag", "1m");
        List<SeawallCache<String, String>> caches = startHot(6);
        awaitServedByHotStore(caches);
        long before = main.readCount();

        assertThat(readOnEach(caches, 200)).containsExactly("v1");

        assertThat(main.readCount() - before).isLessThan(12);
    }

    @Test
    void killingItFailsNoReadAndItIsUsedAgainWhenItReturns() {
        List<SeawallCache<String, String>> caches = startHot(2);
        awaitServedByHotStore(caches);
        AtomicBoolean killed = new AtomicBoolean();
        Call<?> reader = fleet.call(() -> {
            await().until(() -> {
                assertThat(readOnEach(caches, 100)).containsExactly("v1");
                return killed.get();
            });
            return null;
        });

        hot.kill();
        assertThat(readOnEach(caches, 50)).containsExactly("v1");
        killed.set(true);
        reader.result();

        hot.restart();
        awaitServedByHotStore(caches);
        assertThat(row.loads()).isOne();
    }

    @Test
    void aNodeStartsWhileItIsDown() {
        hot.kill();
        List<SeawallCache<String, String>> caches = startHot(1);
        assertThat(readOnEach(caches, 10)).containsExactly("v1");

        hot.restart();
        awaitServedByHotStore(caches);
    }

    @ParameterizedTest
    @ValueSource(strings = {"altered", "cut short", "of another type"})
    void aDamagedReplicaIsPassedOverAndReplaced(String damage) {
        fleet.set("defaults.max-lag", "10m");
        List<SeawallCache<String, String>> caches = startHot(1);
        awaitServedByHotStore(caches);
        RedisCommands<String, String> redis = hot.commands();
        String replica = redis.keys("*").get(0);
        assertThat(redis.ttl(replica)).isBetween(1L, 600L);

        switch (damage) {
            case "altered" -> redis.setrange(replica, redis.strlen(replica) - 2, "9");
            case "cut short" -> redis.set(replica, "v9");
            default -> {
                redis.del(replica);
                redis.lpush(replica, "v9");
            }
        }

        assertThat(readOnEach(caches, 5)).containsExactly("v1");
        awaitServedByHotStore(caches);
    }

    @Test
    void aRefusedPasswordIsLoggedWithoutBeingShown() {
        fleet.set("hot-store.uri", uriWith("not-" + PASSWORD));
        List<String> lines = new CopyOnWriteArrayList<>();
        Handler recorder = new Handler() {
            @Override
            public void publish(LogRecord line) {
                lines.add(new SimpleFormatter().format(line));
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        };
        Logger.getLogger("").addHandler(recorder);
        try {
            assertThat(readOnEach(startHot(1), 10)).containsExactly("v1");
            await().until(() -> lines.stream().anyMatch(line -> line.contains(":" + hot.port())));
        } finally {
            Logger.getLogger("").removeHandler(recorder);
        }

        assertThat(lines).noneMatch(line -> line.contains(PASSWORD));
    }

    @ParameterizedTest
    @ValueSource(strings = {"redis://:%s@127.0.0.1:port", "redis://:%s/x@127.0.0.1:1", "http://:%s@127.0.0.1:1"})
    void aBadUriIsRefusedByNameAndLeavesNoThread(String uri) {
        fleet.set("hot-store.uri", uri.replace("%s", PASSWORD));
        Set<Thread> before = Thread.getAllStackTraces().keySet();

        assertThatThrownBy(fleet::node)
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining("hot-store.uri")
                .hasMessageNotContaining(PASSWORD)
                .hasNoCause();

        await().until(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().startsWith("seawall") && !before.contains(thread)));
    }

    private void awaitServedByHotStore(List<SeawallCache<String, String>> caches) {
        await().until(() -> {
            long before = main.readCount();
            readOnEach(caches, 20);
            return main.readCount() == before;
        });
    }

    private String uriWith(String password) {
        return hot.uri().replace("//", "//:" + password + "@");
    }
}
