package io.seawall.redis;

import static io.seawall.redis.StoreNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.KillArgs;
import io.lettuce.core.cluster.SlotHash;
import io.seawall.SeawallCache;
import io.seawall.testing.RedisCluster;
import io.seawall.testing.RedisServer;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a node sends again, and what its filter of existing keys denies, after it has lost its connection. */
class ReconnectionTest {
    private final Set<String> table = ConcurrentHashMap.newKeySet();

    @Test
    void aRedisThatLostNothingIsSentNothingAgain() {
        try (RedisServer server = RedisServer.start();
                CacheNode node = new CacheNode(server.uri(), () -> "loaded", Map.of())) {
            node.products.clear();
            node.products.put("42", "put");

            server.commands().clientKill(KillArgs.Builder.typeNormal().skipme());

            eventually().until(() -> server.commands().clientList().contains("cmd=time"));
            node.awaitHealth();
            assertThat(node.products.get("42")).isEqualTo("put");
        }
    }

    @Test
    void aSlotThatMovesBetweenPrimariesLosesNoEntry() {
        try (RedisCluster cluster = RedisCluster.start();
                CacheNode node = new CacheNode(cluster.uri(), () -> "loaded", Map.of())) {
            node.products.clear();
            node.products.put("42", "put");
            RedisServer source = cluster.ownerOf(StoreNode.redisKey(42));
            RedisServer target = cluster.primaries().get((cluster.primaries().indexOf(source) + 1) % 3);

            cluster.moveSlot(SlotHash.getSlot(StoreNode.redisKey(42)), target);

            eventually().until(() -> {
                source.commands().configResetstat();
                return node.products.getIfPresent("42") != null
                        && !source.commands().info("errorstats").contains("MOVED");
            });
            assertThat(node.products.get("42")).isEqualTo("put");
        }
    }

    @Test
    void aFilterFromAnOldSnapshotIsNotBelievedEvenByANewNode() {
        try (RedisServer server = RedisServer.start()) {
            try (CacheNode first = new CacheNode(server.uri(), () -> null, Map.of())) {
                SeawallCache<String, String> cache = filtered(first, table::stream);
                awaitFilter(cache);
                server.commands().save();
                table.add("42");
                cache.invalidate("42");
            }
            server.kill();
            server.restart();
            assertThat(server.commands().keys("shop:sw1-filter:*")).hasSize(64);

            try (CacheNode second = new CacheNode(server.uri(), () -> null, Map.of())) {
                second.awaitHealth();
                Supplier<Stream<String>> failing = () -> {
                    throw new IllegalStateException("Not now");
                };
                assertThat(filtered(second, failing).get("42")).isEqualTo("row");
            }
        }
    }

    @Test
    void afterAFlushReadsPassAndTheFilterIsBuiltAgain() {
        try (RedisServer server = RedisServer.start();
                CacheNode node = new CacheNode(server.uri(), () -> null, Map.of())) {
            SeawallCache<String, String> cache = filtered(node, table::stream);
            awaitFilter(cache);
            table.add("42");
            cache.invalidate("42");

            server.commands().flushall();

            assertThat(cache.get("42")).isEqualTo("row");
            awaitFilter(cache);
            int entries = server.commands().keys("shop:sw1:*").size();
            IntStream.range(100, 1_100).forEach(id -> cache.get(Integer.toString(id)));
            assertThat(server.commands().keys("shop:sw1:*")).hasSizeLessThanOrEqualTo(entries + 10);
        }
    }

    private SeawallCache<String, String> filtered(CacheNode node, Supplier<Stream<String>> allKeys) {
        return node.seawall
                .cache("rows", String.class, String.class)
                .existingKeys(allKeys)
                .build(key -> table.contains(key) ? "row" : null);
    }

    /** Waits until every part of the filter is in use. */
    private static void awaitFilter(SeawallCache<String, String> cache) {
        eventually().until(() -> {
            long before = cache.stats().deniedKeys();
            cache.getAll(Stream.generate(() -> UUID.randomUUID().toString())
                    .limit(500)
                    .toList());
            return cache.stats().deniedKeys() - before == 500;
        });
    }
}
