package io.seawall.redis;

import static io.seawall.redis.StoreNode.eventually;
import static io.seawall.redis.StoreNode.key;
import static io.seawall.redis.StoreNode.redisKey;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.cluster.SlotHash;
import io.seawall.spi.EntryKey;
import io.seawall.spi.FleetRegistry;
import io.seawall.spi.Group;
import io.seawall.testing.RedisCluster;
import io.seawall.testing.RedisServer;
import java.util.List;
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
        node.store.invalidate(Group.ofCache("product"), 0).join();
        IntStream.range(0, 60).forEach(i -> node.put(key("{tag}" + i), "tea"));
        assertThat(sizes()).allMatch(size -> size > 0);

        node.store.invalidate(Group.ofCache("product"), 0).join();

        eventually().until(() -> sizes().stream().allMatch(size -> size == 0));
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
        node.store.invalidate(Group.ofCache("product"), 0).join();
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
    void aClearedEntryStaysClearedOnTheServerThatItMovesTo(boolean moveEnds) {
        String id = "moving-" + moveEnds;
        int slot = SlotHash.getSlot(redisKey(id));
        RedisServer source = cluster.ownerOf(slot);
        RedisServer target = otherThan(source);
        holdSweeps(true);
        node.put(key(id), "tea");
        node.put(new EntryKey("kept", id), "rice");
        node.clear("product");

        cluster.beginMove(slot, source, target);
        cluster.moveKeys(slot, source, target);
        if (moveEnds) {
            cluster.finishMove(slot, source, target);
        }

        try (StoreNode fresh = StoreNode.connected(cluster.uri())) {
            assertThat(List.of(node, fresh)).allMatch(each -> each.read(key(id)).value() != null);
            assertThat(List.of(node, fresh)).allMatch(each -> each.text(key(id)) == null);
            assertThat(fresh.text(new EntryKey("kept", id))).isEqualTo("rice");
        }
        if (!moveEnds) {
            cluster.finishMove(slot, source, target);
        }
        holdSweeps(false);
        eventually().until(() -> sizes().stream().allMatch(size -> size == 0));
    }

    @Test
    void theFleetRegistryTakesWritesWhileItsSlotMoves() {
        String section = "shop:sw1-board:fleet";
        int slot = SlotHash.getSlot(section);
        RedisServer source = cluster.ownerOf(slot);
        RedisServer target = otherThan(source);
        FleetRegistry registry = node.store.registry();
        long life = StoreNode.PATIENCE.toNanos();
        registry.write(FleetRegistry.WATCHED, List.of(new FleetRegistry.Update("a", "1", life)), false)
                .join();
        assertThat(source.commands().del("shop:sw1-board-log:{" + section + "}"))
                .isOne();

        cluster.beginMove(slot, source, target);
        registry.write(FleetRegistry.WATCHED, List.of(new FleetRegistry.Update("b", "1", life)), false)
                .join();

        assertThat(registry.read(FleetRegistry.WATCHED).join().items()).containsOnlyKeys("a", "b");
        source.commands().del(section);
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

    /** Takes the sweep's lock, once no sweep has it, or gives it back. */
    private static void holdSweeps(boolean held) {
        String lock = "shop:sw1-sweep";
        RedisCommands<String, String> redis = cluster.ownerOf(lock).commands();
        if (held) {
            eventually().until(() -> redis.setnx(lock, "test"));
        } else {
            redis.del(lock);
        }
    }

    private static RedisServer otherThan(RedisServer primary) {
        return cluster.primaries().get(cluster.primaries().indexOf(primary) == 0 ? 1 : 0);
    }

    private static List<Long> sizes() {
        return cluster.primaries().stream().map(StoreNode::valuesOn).toList();
    }
}
