package io.seawall.redis;

import static io.seawall.redis.StoreNode.eventually;
import static io.seawall.redis.StoreNode.redisKey;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.codec.RedisCodec;
import io.lettuce.core.codec.StringCodec;
import io.seawall.Delivery;
import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.spi.ReadCounts;
import io.seawall.testing.RedisServer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

/** A whole node and its scripts meet damaged bytes in a real Redis. */
class DamageOnRedisTest {
    private static final String REGISTRY = "shop:sw1-board:fleet";
    private static final AtomicLong ids = new AtomicLong();

    private static RedisServer server;
    private static RedisClient client;
    private static RedisCommands<String, byte[]> redis;
    private static Seawall node;
    private static StoreNode counter;
    private static SeawallCache<Long, String> products;

    enum Step {
        GET,
        GET_ALL,
        REFRESH,
        INVALIDATE,
        PUT
    }

    @BeforeContainer
    static void start() {
        server = RedisServer.start();
        client = RedisClient.create(server.uri());
        counter = StoreNode.connected(server.uri());
        redis = client.connect(RedisCodec.of(StringCodec.UTF8, ByteArrayCodec.INSTANCE))
                .sync();
        node = Seawall.builder()
                .store(RedisStore.connect(server.uri()))
                .settings(Map.of("namespace", "shop", "redis.timeout", "30s"))
                .build();
        products = node.cache("product", Long.class, String.class).build(id -> "tea " + id);
        eventually()
                .until(() -> !node.health().isDegraded()
                        && node.fleetSettings().get().isEmpty());
    }

    @AfterContainer
    static void stop() {
        node.close();
        counter.close();
        client.close();
        server.close();
    }

    @Property(seed = "1", tries = 200)
    void aDamagedEntryGivesTheRightValueAndHeals(@ForAll("damage") Damage damage, @ForAll Step step) {
        long id = ids.incrementAndGet();
        String value = "tea " + id;
        products.put(id, value);
        redis.set(redisKey(id), damage.applyTo(redis.get(redisKey(id))));

        switch (step) {
            case GET -> assertThat(products.get(id)).isEqualTo(value);
            case GET_ALL -> assertThat(products.getAll(List.of(id))).isEqualTo(Map.of(id, value));
            case REFRESH -> assertThat(products.refresh(id)).isEqualTo(value);
            case INVALIDATE -> assertThat(products.invalidate(id)).isEqualTo(Delivery.DELIVERED);
            case PUT -> assertThat(products.put(id, value)).isEqualTo(Delivery.DELIVERED);
        }

        assertThat(products.get(id)).isEqualTo(value);
        assertThat(products.getIfPresent(id)).isEqualTo(value);
    }

    @Property(seed = "2", tries = 100)
    void aDamagedRegistryShowsThePlanOrNoneAndTakesANewOne(
            @ForAll("damage") Damage damage, @ForAll("registryFields") String field) {
        Map<String, String> settings = Map.of("caches.other.max-loads", Long.toString(ids.incrementAndGet()));
        node.fleetSettings().replace(settings);
        assertThat(node.fleetSettings().get()).isEqualTo(settings);

        redis.hset(REGISTRY, field, damage.applyTo(redis.hget(REGISTRY, field)));

        assertThat(node.fleetSettings().get()).isIn(settings, Map.of());
        node.fleetSettings().replace(FormatOneTest.SETTINGS);
        assertThat(node.fleetSettings().get()).isEqualTo(FormatOneTest.SETTINGS);
    }

    @Property(seed = "3", tries = 100)
    void damagedReadCountsGoOnCounting(@ForAll("damage") Damage damage) {
        String table = "shop:sw1-tally:0";
        List<ReadCounts.Count> counts = List.of(new ReadCounts.Count(StoreNode.key("counted"), 5, StoreNode.HOUR));
        counter.store.readCounts().add(counts).join();
        redis.hgetall(table).forEach((slot, bytes) -> redis.hset(table, slot, damage.applyTo(bytes)));

        assertThat(counter.store.readCounts().add(counts).join()[0]).isGreaterThanOrEqualTo(5);
        assertThat(products.hotKeys(5)).allMatch(key -> key.readsPerSecond() >= 0);
        redis.del(table);
    }

    @Provide
    Arbitrary<Damage> damage() {
        return Damage.any();
    }

    @Provide
    Arbitrary<String> registryFields() {
        return Arbitraries.of(":plan", ":plan", "version", "lasts", "pruned");
    }
}
