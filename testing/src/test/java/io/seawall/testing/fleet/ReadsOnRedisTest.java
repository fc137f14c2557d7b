package io.seawall.testing.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.internal.node.NodeBuilder;
import io.seawall.redis.RedisStore;
import io.seawall.testing.ManualScheduler;
import io.seawall.testing.RedisBackend;
import io.seawall.testing.RedisServer;
import io.seawall.testing.fixture.Fleet;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The reads that depend on what a real Redis holds, or on its being there. */
class ReadsOnRedisTest {
    private final RedisServer redis = RedisBackend.STANDALONE.primaries().get(0);
    private final Fleet fleet = Fleet.on(RedisBackend.STANDALONE);
    private final AtomicInteger loads = new AtomicInteger();

    @AfterEach
    void closeNodes() {
        fleet.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"garbage", "longer", "hash"})
    void aDamagedEntryIsReloadedOnceAndRepaired(String damage) {
        SeawallCache<String, String> cache = cache();
        cache.put("key", "good");
        String redisKey = redisKeys().get(0);
        switch (damage) {
            case "garbage" -> redis.commands().set(redisKey, "garbage");
            case "longer" -> redis.commands().append(redisKey, "tail");
            default -> {
                redis.commands().del(redisKey);
                redis.commands().hset(redisKey, "field", "value");
            }
        }

        assertThat(cache.get("key")).isEqualTo("v1");
        assertThat(cache.get("key")).isEqualTo("v1");
        assertThat(cache().get("key")).isEqualTo("v1");
        assertThat(redis.commands().pttl(redisKey)).isPositive();
    }

    @Test
    void aValueOfAnotherClassIsLoadedOnceOnEachNodeAndLeftInPlace() {
        SeawallCache<String, int[]> otherVersion =
                fleet.node().seawall().cache("items", String.class, int[].class).build();
        otherVersion.put("key", new int[] {1});
        SeawallCache<String, String> cache = cache();

        assertThat(List.of(cache.get("key"), cache.get("key"))).containsOnly("v1");
        assertThat(cache().get("key")).isEqualTo("v2");
        assertThat(otherVersion.getIfPresent("key")).containsExactly(1);
    }

    @Test
    void keysAreReadableInRedisAndShortHoweverLongTheyAre() {
        SeawallCache<String, String> cache = cache();
        String longKey = "query ".repeat(200_000);
        cache.put("商品:42", "tea");
        cache.put(longKey + "a", "first");
        cache.put(longKey + "b", "second");

        assertThat(cache.getAll(List.of(longKey + "a", longKey + "b")).values()).containsExactly("first", "second");
        assertThat(redisKeys())
                .hasSize(3)
                .anyMatch(key -> key.endsWith(":items:商品:42"))
                .allMatch(key -> key.length() < 350);
    }

    @Test
    void valuesAreStoredUpToTheDefaultLimit() {
        SeawallCache<String, String> cache = cache();

        assertThat(cache.get("fits", key -> "x".repeat(20_000_000)).length()).isEqualTo(20_000_000);
        assertThat(cache.get("over", key -> "x".repeat(68_000_000)).length()).isEqualTo(68_000_000);

        assertThat(cache.get("fits").length()).isEqualTo(20_000_000);
        assertThat(cache.get("over")).isEqualTo("v1");
        assertThat(cache.stats().oversizedValues()).isOne();
    }

    @Test
    void nodesWhoseClocksAreMinutesApartAgreeOnAValuesAge() {
        cache().get("key");
        ManualScheduler ahead = new ManualScheduler();
        ahead.advance(Duration.ofMinutes(30));
        Seawall skewed = fleet.node(builder -> builder.scheduler(ahead)).seawall();

        assertThat(skewed.cache("items", String.class, String.class).build().getIfPresent("key"))
                .isEqualTo("v1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"killed", "frozen"})
    void everyKindOfReadFallsBackToTheDatabaseWhenRedisFails(String failure) {
        try (RedisServer failing = RedisServer.start();
                Seawall node = nodeOn(failing, "200ms")) {
            SeawallCache<String, String> cache = cacheOn(node);
            if (failure.equals("killed")) {
                failing.kill();
            } else {
                failing.freeze();
            }

            assertThat(cache.get("a")).isEqualTo("v1");
            assertThat(cache.getAsync("b").join()).isEqualTo("v2");
            assertThat(cache.refresh("c")).isEqualTo("v3");
            assertThat(cache.getAll(List.of("d", "e"), keys -> Map.of("d", "bulk", "e", "of " + keys.size())))
                    .containsExactly(entry("d", "bulk"), entry("e", "of 2"));
            assertThat(cache.getIfPresent("f")).isNull();
            assertThat(cache.stats().storeFailures()).isPositive();
        }
    }

    @Test
    void aLoadThatRedisDoesNotOutliveStillAnswersItsCaller() {
        try (RedisServer failing = RedisServer.start();
                Seawall node = nodeOn(failing, "20s")) {
            SeawallCache<String, String> cache = cacheOn(node);

            assertThat(cache.get("key", key -> {
                        failing.kill();
                        return "loaded";
                    }))
                    .isEqualTo("loaded");
        }
    }

    private SeawallCache<String, String> cache() {
        return cacheOn(fleet.node().seawall());
    }

    private SeawallCache<String, String> cacheOn(Seawall node) {
        return node.cache("items", String.class, String.class).build(key -> "v" + loads.incrementAndGet());
    }

    private static Seawall nodeOn(RedisServer server, String timeout) {
        return new NodeBuilder()
                .store(RedisStore.connect(server.uri()))
                .settings(Map.of("namespace", "shop", "redis.timeout", timeout))
                .build();
    }

    private List<String> redisKeys() {
        return redis.commands().keys(fleet.namespace() + ":sw1:*");
    }
}
