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

    @Test
    void aClearStartsAgainIfASlotMovedMeanwhile() {
        int slot = SlotHash.SLOT_COUNT - 1;
        RedisServer held = cluster.primaries().get(0);
        RedisServer target = cluster.primaries().get(1);
        IntStream.range(0, 60).forEach(i -> node.put(key(i), "tea"));
        held.commands().configResetstat();
        WritePause pause = new WritePause(held);
        CompletableFuture<Void> clear = node.store.clear("product");
        pause.awaitWriter();

        String targetId = target.commands().clusterMyId();
        target.commands()
                .clusterSetSlotImporting(
                        slot, cluster.primaries().get(2).commands().clusterMyId());
        for (int primary : List.of(1, 2, 0)) {
            cluster.primaries().get(primary).commands().clusterSetSlotNode(slot, targetId);
        }
        pause.end();

        clear.join();
        assertThat(held.commands().info("commandstats")).containsPattern("cmdstat_scan:calls=[23],");
    }

    private static List<Long> sizes() {
        return cluster.primaries().stream()
                .map(primary -> primary.commands().dbsize())
                .toList();
    }
}
