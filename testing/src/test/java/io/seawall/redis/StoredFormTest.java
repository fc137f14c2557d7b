package io.seawall.redis;

import static io.seawall.redis.StoreNode.AN_HOUR;
import static io.seawall.redis.StoreNode.HOUR;
import static io.seawall.redis.StoreNode.eventually;
import static io.seawall.redis.StoreNode.key;
import static io.seawall.redis.StoreNode.payload;
import static io.seawall.redis.StoreNode.redisKey;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Group;
import io.seawall.spi.Lease;
import io.seawall.spi.Lifetime;
import io.seawall.spi.StoredValue;
import io.seawall.testing.RedisServer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the store leaves in Redis, and what it makes of what others leave there. */
class StoredFormTest {
    private static final EntryKey KEY = key(42);
    private static final String NAME = redisKey(42);

    private static RedisServer server;
    private static RedisCommands<String, String> redis;
    private static StoreNode node;

    @BeforeAll
    static void start() {
        server = RedisServer.start();
        redis = server.commands();
        node = StoreNode.connected(server.uri());
    }

    @AfterAll
    static void stop() {
        node.close();
        server.close();
    }

    @BeforeEach
    void empty() {
        redis.configSet("maxmemory", "0");
        redis.flushall();
    }

    @Test
    void anEntryIsOneStringThatExpiresWithItsValue() {
        node.put(KEY, "tea");

        assertThat(redis.keys("*")).containsExactlyInAnyOrder(NAME, "shop:sw1-changes:{10}");
        assertThat(redis.getrange(NAME, 90, -1)).isEqualTo("tea");
        assertThat(redis.ttl(NAME)).isBetween(3_500L, 3_600L);
    }

    @Test
    void aValueKeptForeverHasNoExpiryUntilItIsInvalidated() {
        node.store
                .put(KEY, 1, payload("tea"), new Lifetime(HOUR, HOUR, Long.MAX_VALUE), 0)
                .join();
        node.store.acquire(KEY, 2, 1, Lease.FREE).join();
        assertThat(redis.ttl(NAME)).isEqualTo(-1);
        assertThat(node.read(KEY).value().keepUntil()).isGreaterThan(Lifetime.FOREVER);

        node.store.invalidate(KEY, 0).join();

        assertThat(redis.ttl(NAME)).isBetween(1L, 60L);
    }

    @Test
    void damageToAnyBitOfTheHeaderIsSeenByReadsAndScriptsAlike() {
        for (int bit = 0; bit < 90 * 8; bit++) {
            node.put(KEY, "tea");
            redis.setbit(NAME, bit, 1 - redis.getbit(NAME, bit).intValue());

            assertThat(node.read(KEY)).as("bit %d", bit).isEqualTo(Entry.ABSENT);
            Entry acquired = node.store.acquire(KEY, 7, 0, Lease.FREE).join();
            assertThat(acquired.lease().isHeldBy(7)).as("bit %d", bit).isTrue();
            assertThat(acquired.value()).isNull();
        }
    }

    @Test
    void aDamagedOrTruncatedPayloadKeepsItsIdSoThatItCanBeReplaced() {
        node.store.put(KEY, 1, payload("tea"), AN_HOUR, 0).join();
        redis.setrange(NAME, 90, "s");
        assertThat(node.read(KEY).value().payload().isDamaged()).isTrue();

        redis.eval("redis.call('SET', KEYS[1], redis.call('GETRANGE', KEYS[1], 0, 89))", ScriptOutputType.VALUE, NAME);
        StoredValue truncated = node.read(KEY).value();
        assertThat(truncated.payload().isDamaged()).isTrue();

        node.store.acquire(KEY, 2, truncated.id(), Lease.FREE).join();
        node.store.fill(KEY, 2, payload("rice"), AN_HOUR).join();
        assertThat(node.text(KEY)).isEqualTo("rice");
    }

    @Test
    void foreignContentReadsAsAbsentAndIsOverwritten() {
        List<Runnable> plantings = List.of(
                () -> redis.set(NAME, "x"), () -> redis.set(NAME, "x".repeat(500)), () -> redis.hset(NAME, "a", "b"));
        List<Runnable> writes = List.of(
                () -> node.store.acquire(KEY, 7, 0, Lease.FREE).join(),
                () -> node.store.invalidate(KEY, 0).join(),
                () -> node.put(KEY, ""));
        for (Runnable plant : plantings) {
            for (Runnable write : writes) {
                redis.del(NAME);
                plant.run();
                assertThat(node.read(KEY)).isEqualTo(Entry.ABSENT);
                assertThat(node.store.peek(KEY).join()).isEqualTo(Entry.ABSENT);
                assertThat(node.store.readAll(List.of(KEY)).get(0).join()).isEqualTo(Entry.ABSENT);

                write.run();

                assertThat(redis.strlen(NAME)).isEqualTo(90);
                assertThat(redis.pttl(NAME)).isPositive();
            }
        }
    }

    @Test
    void deletingTheKeyByHandRevokesALoad() {
        node.store.acquire(KEY, 7, 0, Lease.FREE).join();
        redis.del(NAME);

        node.store.fill(KEY, 7, payload("old"), AN_HOUR).join();

        assertThat(redis.exists(NAME)).isZero();
    }

    @Test
    void scriptsThatRedisHasForgottenAreSentAgain() {
        redis.scriptFlush();

        node.put(KEY, "tea");

        assertThat(node.text(KEY)).isEqualTo("tea");
    }

    @Test
    void aFullRedisStillTakesEveryStepThatProtectsReaders() {
        List.of("invalidated", "put").forEach(name -> node.put(key(name), "old"));
        node.store.put(KEY, 1, payload("old"), AN_HOUR, 0).join();
        node.store.acquire(KEY, 7, 1, Lease.FREE).join();
        redis.configSet("maxmemory", "1");

        node.store.invalidate(key("invalidated"), 0).join();
        node.store.invalidate(key("absent"), 0).join();
        node.put(key("put"), "new");
        assertThat(node.text(key("invalidated"))).isNull();
        assertThat(node.text(key("put"))).isNull();
        assertThat(node.read(key("absent")).gen()).isPositive();

        assertThat(node.store.renew(KEY, 7).join()).isTrue();
        assertThat(redis.ttl(NAME)).isGreaterThan(3_000);
        assertThatThrownBy(node.store.acquire(key("cold"), 8, 0, Lease.FREE)::join)
                .hasMessageContaining("maxmemory");
        assertThatThrownBy(node.store.fill(KEY, 7, payload("new"), AN_HOUR)::join)
                .hasMessageContaining("maxmemory");
        node.store.release(KEY, 7, Lease.Release.DECLINED).join();
        assertThat(node.text(KEY)).isNull();

        node.store.invalidate(Group.ofCache("product"), 0).join();
        eventually().until(() -> redis.keys("shop:sw1:product:*").stream().allMatch(name -> redis.strlen(name) == 90));
    }

    @Test
    void clearTakesACacheNameAsTextAndNotAsAPattern() {
        List<String> names = List.of("a*", "ab", "a?", "[a]", "a", "a\\", "a:b");
        names.forEach(name -> node.put(new EntryKey(name, "b:1"), "tea"));

        for (int i = 0; i < names.size(); i++) {
            node.store.invalidate(Group.ofCache(names.get(i)), 0).join();
            assertThat(node.text(new EntryKey(names.get(i), "b:1"))).isNull();
            int left = names.size() - i - 1;
            // What remains of a swept entry only remembers its put.
            eventually()
                    .until(() -> redis.keys("shop:sw1:[^:]*").stream()
                                    .filter(name -> redis.strlen(name) > 90)
                                    .count()
                            == left);
        }
    }

    @Test
    void tensOfThousandsOfCommandsFitTheQueue() {
        List<EntryKey> keys = IntStream.range(0, 2_500).mapToObj(StoreNode::key).toList();
        keys.stream().map(key -> node.store.invalidate(key, 0)).toList().forEach(CompletableFuture::join);
        server.freeze();
        List<CompletableFuture<Entry>> reads;
        try {
            reads = IntStream.range(0, 30_000)
                    .mapToObj(i -> node.store.read(KEY))
                    .toList();
        } finally {
            server.thaw();
        }
        assertThat(reads).allMatch(read -> read.join().gen() > 0);
        assertThat(node.store.readAll(keys))
                .hasSize(2_500)
                .allMatch(read -> read.join().gen() > 0);
    }

    @Test
    void damagedMessagesAndThoseOfOtherDatabasesAreIgnored() {
        node.heard.clear();
        try (StoreNode elsewhere = StoreNode.connected(server.uri() + "/1")) {
            elsewhere.clear("product");
        }
        List.of("", "C", "C12345678", "?12345678" + NAME, "C12345678other:sw1:a:b", "C12345678" + NAME + "%zz")
                .forEach(message -> redis.publish("shop:sw1:fleet-notices:0", message));
        redis.publish("shop:sw1:fleet-notices:0", "C12345678" + redisKey("last"));

        eventually().until(() -> node.heard.contains("changed last"));
        assertThat(node.heard).containsExactly("changed last");
    }
}
