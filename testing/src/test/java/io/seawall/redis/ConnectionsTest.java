package io.seawall.redis;

import static io.seawall.redis.StoreNode.AN_HOUR;
import static io.seawall.redis.StoreNode.eventually;
import static io.seawall.redis.StoreNode.key;
import static io.seawall.redis.StoreNode.payload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.AclCategory;
import io.lettuce.core.AclSetuserArgs;
import io.lettuce.core.KillArgs;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Group;
import io.seawall.testing.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** How the store comes up, stays up and goes down. */
class ConnectionsTest {
    private static final EntryKey KEY = key(42);

    @Test
    void itOpensWhileRedisIsDownFailsFastAndConnectsLater() {
        try (RedisServer server = RedisServer.start()) {
            server.kill();
            try (StoreNode node = new StoreNode(server.uri())) {
                assertThat(node.store.read(KEY)).isCompletedExceptionally();
                assertThat(node.store.readAll(List.of(KEY)).get(0)).isCompletedExceptionally();
                assertThatThrownBy(node.store.invalidate(Group.ofCache("product"), 0)::join)
                        .hasMessageContaining(":" + server.port());
                assertThat(node.subscriptions).isEmpty();

                server.restart();

                node.awaitCommands();
                eventually().until(() -> node.subscriptions.equals(List.of(true)));
            }
        }
    }

    @Test
    void aLostSubscriptionIsReportedAndRestored() {
        try (RedisServer server = RedisServer.start();
                StoreNode writer = StoreNode.connected(server.uri());
                StoreNode listener = StoreNode.connected(server.uri())) {
            server.commands().clientKill(KillArgs.Builder.typePubsub());
            eventually().until(() -> listener.subscriptions.equals(List.of(true, false, true)));

            writer.clear("product");

            eventually().until(() -> listener.heard.contains("cleared product"));
        }
    }

    @Test
    void aCommandThatWasCutOffIsNotSentAgain() {
        try (RedisServer server = RedisServer.start();
                StoreNode node = StoreNode.connected(server.uri())) {
            server.freeze();
            CompletableFuture<Void> put = node.store.put(KEY, 1, payload("tea"), AN_HOUR, 0);

            server.restart();
            node.awaitCommands();

            assertThat(put).isCompletedExceptionally();
            assertThat(StoreNode.valuesOn(server)).isZero();
        }
    }

    @Test
    void aSweepThatLosesItsConnectionStartsAgain() {
        try (RedisServer server = RedisServer.start();
                StoreNode node = StoreNode.connected(server.uri())) {
            node.put(KEY, "tea");
            server.commands().set("shop:sw1-sweep", "another node's");
            node.clear("product");
            assertThat(node.text(KEY)).isNull();
            assertThat(StoreNode.valuesOn(server)).isOne();

            server.commands().clientKill(KillArgs.Builder.typeNormal().skipme());
            server.commands().del("shop:sw1-sweep");

            eventually().until(() -> StoreNode.valuesOn(server) == 0);
        }
    }

    @Test
    void aPutThatArrivesAfterItsDeadlineOnlyInvalidates() {
        try (RedisServer server = RedisServer.start();
                StoreNode node = StoreNode.connected(server.uri())) {
            node.put(KEY, "old");
            // A put whose time runs out before it is sent is not sent at all, so this leaves a busy machine room.
            node.timeout = Duration.ofMillis(500);
            server.freeze();
            try {
                assertThatThrownBy(() -> node.put(KEY, "late")).hasCauseInstanceOf(TimeoutException.class);
            } finally {
                server.thaw();
            }
            node.timeout = StoreNode.PATIENCE;
            // The timeout opened the breaker, which refuses commands until Redis has answered a ping.
            node.awaitCommands();

            assertThat(node.text(KEY)).isNull();
        }
    }

    @Test
    void aWrongPasswordIsNamedButNotShown() {
        try (RedisServer server = RedisServer.start("--requirepass", "right-one");
                StoreNode wrong = new StoreNode(server.uri().replace("//", "//:wrong-one@"));
                StoreNode right = StoreNode.connected(server.uri().replace("//", "//:right-one@"))) {
            eventually()
                    .untilAsserted(
                            () -> assertThatThrownBy(() -> wrong.read(KEY)).hasMessageContaining("password"));
            assertThatThrownBy(() -> wrong.read(KEY)).hasMessageNotContaining("wrong-one");
            right.put(KEY, "tea");
            assertThat(right.text(KEY)).isEqualTo("tea");
        }
    }

    @Test
    void aUserWithoutChannelsOrDangerousCommandsStillChangesEntries() {
        try (RedisServer server = RedisServer.start()) {
            server.commands()
                    .aclSetuser(
                            "app",
                            AclSetuserArgs.Builder.on()
                                    .addPassword("pw")
                                    .keyPattern("shop:*")
                                    .resetChannels()
                                    .allCommands()
                                    .removeCategory(AclCategory.DANGEROUS));
            try (StoreNode node = new StoreNode(server.uri().replace("//", "//app:pw@"))) {
                node.awaitCommands();

                node.put(KEY, "tea");
                assertThat(node.text(KEY)).isEqualTo("tea");
                node.store.invalidate(Group.ofCache("product"), 0).join();

                eventually().until(() -> StoreNode.valuesOn(server) == 0);
                assertThat(node.subscriptions).isEmpty();
            }
        }
    }

    @Test
    void closeFailsWhatIsUnderWayAndLeavesNoThreadOrConnection() {
        try (RedisServer server = RedisServer.start()) {
            server.commands().ping();
            Set<Thread> before = Thread.getAllStackTraces().keySet();
            StoreNode node = StoreNode.connected(server.uri());
            List<Thread> started = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread ->
                            !before.contains(thread) && thread.getName().startsWith("seawall-redis"))
                    .toList();
            assertThat(started).hasSizeBetween(1, 4).allMatch(Thread::isDaemon);
            server.freeze();
            CompletableFuture<?> read = node.store.read(KEY);

            node.close();
            node.close();
            server.thaw();

            assertThat(read).isCompletedExceptionally();
            assertThat(node.store.read(KEY)).isCompletedExceptionally();
            assertThat(started).noneMatch(Thread::isAlive);
            eventually().until(() -> server.commands().clientList().lines().count() == 1);
        }
    }
}
