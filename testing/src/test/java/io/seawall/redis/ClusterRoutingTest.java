package io.seawall.redis;

import static io.seawall.redis.StoreNode.eventually;
import static io.seawall.redis.StoreNode.key;
import static io.seawall.redis.StoreNode.redisKey;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.cluster.SlotHash;
import io.seawall.testing.RedisCluster;
import io.seawall.testing.RedisServer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterRoutingTest {
    private static RedisCluster cluster;
    private static StoreNode node;

    @BeforeAll
    static void start() {
        cluster = RedisCluster.start();
        node = StoreNode.connected(cluster.uri());
    }

    @AfterAll
    static void stop() {
        node.close();
        cluster.close();
    }

    @Test
    void keysWithTheSameBracesSpreadOverThePrimariesAndAreAllCleared() {
        node.store.clear("product").join();
        IntStream.range(0, 60).forEach(i -> node.put(key("{tag}" + i), "tea"));
        assertThat(sizes()).allMatch(size -> size > 0);

        node.store.clear("product").join();

        assertThat(sizes()).containsOnly(0L);
    }

    @Test
    void anEntryIsFollowedWhileItsSlotMovesAndAfterwards() {
        int id = IntStream.range(0, 100)
                .filter(i -> SlotHash.getSlot(redisKey(i)) < 5_000)
                .findFirst()
                .orElseThrow();
        int slot = SlotHash.getSlot(redisKey(id));
        RedisCommands<String, String> source = cluster.primaries().get(0).commands();
        RedisServer target = cluster.primaries().get(1);
        String targetId = target.commands().clusterMyId();
        node.store.clear("product").join();
        node.put(key(id), "tea");

        target.commands().clusterSetSlotImporting(slot, source.clusterMyId());
        source.clusterSetSlotMigrating(slot, targetId);
        source.migrate("127.0.0.1", target.port(), redisKey(id), 0, StoreNode.PATIENCE.toMillis());
        assertThat(node.text(key(id))).isEqualTo("tea");
        target.commands().scriptFlush();
        node.put(key(id), "rice");

        target.commands().clusterSetSlotNode(slot, targetId);
        source.clusterSetSlotNode(slot, targetId);
        assertThat(node.text(key(id))).isEqualTo("rice");
        eventually().until(() -> {
            source.configResetstat();
            node.read(key(id));
            return !source.info("errorstats").contains("MOVED");
        });
        cluster.primaries().get(2).commands().clusterSetSlotNode(slot, targetId);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aClearFollowsKeysThatMoveFromAheadOfOneScanToBehindAnother(boolean moveEnds) {
        String id = "moving-" + moveEnds;
        int slot = SlotHash.getSlot(redisKey(id));
        RedisServer source = cluster.ownerOf(slot);
        RedisServer target = otherThan(source);
        node.store.clear("product").join();
        IntStream.range(0, 60)
                .filter(other -> cluster.ownerOf(redisKey(other)).equals(source))
                .limit(1)
                .forEach(other -> node.put(key(other), "tea"));
        cluster.beginMove(slot, source, target);
        target.commands().configResetstat();
        WritePause pause = new WritePause(source);
        CompletableFuture<Void> clear = node.store.clear("product");
        pause.awaitWriter();
        eventually().until(() -> target.commands().info("commandstats").contains("cmdstat_scan"));

        // A paused source cannot migrate, so the key arrives as MIGRATE would leave it: on the target alone.
        target.commands().asking();
        target.commands().set(redisKey(id), "tea");
        if (moveEnds) {
            // The source hears of it by gossip; some servers hold SETSLOT back while writes are paused.
            target.commands().clusterSetSlotNode(slot, target.commands().clusterMyId());
        }
        pause.end();

        clear.join();
        assertThat(sizes()).containsOnly(0L);
        cluster.finishMove(slot, source, target);
    }

    @Test
    void oneSeedThatAnswersIsEnough() {
        try (RedisServer dead = RedisServer.start();
                RedisServer frozen = RedisServer.start()) {
            dead.kill();
            frozen.freeze();
            String seeds =
                    dead.uri() + ",127.0.0.1:" + frozen.port() + cluster.uri().replace("redis://", ",");
            try (StoreNode late = StoreNode.connected(seeds)) {
                late.put(key("seeded"), "tea");

                assertThat(node.text(key("seeded"))).isEqualTo("tea");
                eventually().until(() -> late.store.problems().isEmpty());
            }
        }
    }

    @Test
    void severalSeedsThatAreNoClusterAreRefused() {
        try (RedisServer first = RedisServer.start();
                RedisServer second = RedisServer.start();
                StoreNode confused = new StoreNode(first.uri() + ",127.0.0.1:" + second.port())) {
            eventually().until(() -> confused.store.problems().toString().contains("is not part of one"));
            assertThat(confused.store.read(key(42))).isCompletedExceptionally();
        }
    }

    private static RedisServer otherThan(RedisServer primary) {
        return cluster.primaries().get(cluster.primaries().indexOf(primary) == 0 ? 1 : 0);
    }

    private static List<Long> sizes() {
        return cluster.primaries().stream()
                .map(primary -> primary.commands().dbsize())
                .toList();
    }
}
