package io.seawall.testing.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.api.sync.RedisCommands;
import io.seawall.spi.FleetRegistry.Update;
import io.seawall.spi.Lifetime;
import io.seawall.testing.RedisBackend;
import io.seawall.testing.RedisServer;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What the fleet registry leaves in Redis, and how it recovers when others damage that. */
@ParameterizedClass
@EnumSource(RedisBackend.class)
class FleetRegistryOnRedisTest extends RegistryTestBase {
    private String key;
    private RedisCommands<String, String> redis;

    @BeforeEach
    void findTheSection() {
        post(update("a", "1"));
        key = fleet.namespace() + ":sw1-board:" + SECTION;
        redis = ((RedisBackend) backend)
                .primaries().stream()
                        .map(RedisServer::commands)
                        .filter(server -> !server.keys(key).isEmpty())
                        .findFirst()
                        .orElseThrow();
    }

    @Test
    void theKeyOutlivesItsLongestItemByLittle() {
        post(new Update("b", "1", 2 * HOUR));
        post(new Update("c", "1", 1_000_000));

        assertThat(redis.ttl(key)).isBetween(7_100L, 7_300L);
    }

    @Test
    void theKeyIsKeptOnlyWhileAnItemIsPermanent() {
        post(new Update("b", "1", Lifetime.FOREVER), new Update("c", "1", Long.MAX_VALUE));
        post(removal("b"));
        assertThat(redis.ttl(key)).isEqualTo(-1);

        post(removal("c"));
        assertThat(redis.ttl(key)).isBetween(3_500L, 3_700L);
    }

    @Test
    void aLostSectionComesBackWithANewVersion() {
        long before = version();
        redis.del(key);
        assertThat(version()).isZero();

        post(update("a", "1"));
        assertThat(version()).isGreaterThan(before);
    }

    @Test
    void damagedItemsAreLeftOutAndOneRacerReplacesEach() {
        String intact = redis.hget(key, ":a");
        Map<String, String> damaged = Map.of(":b", "junk", ":c", intact + "!", ":d", "9".repeat(30) + intact);
        redis.hmset(key, damaged);

        assertThat(bodies()).isEqualTo(Map.of("a", "1"));
        damaged.keySet().forEach(field -> assertOneRacerWins(field.substring(1)));
    }

    @Test
    void damagedBookkeepingIsMadeAnew() {
        redis.hmset(key, Map.of("version", "1e300", "lasts", "9".repeat(30), "pruned", "nan"));
        post(new Update("b", "1", 2 * HOUR));

        assertThat(version()).isPositive();
        assertThat(redis.ttl(key)).isBetween(7_100L, 7_300L);
    }

    @Test
    void aKeyOfAnotherTypeReadsAsEmptyAndIsReplaced() {
        redis.set(key, "junk");
        assertThat(version()).isZero();
        assertThat(items()).isEmpty();

        assertThat(compareAndSet("b", "1", null)).isTrue();
        assertThat(bodies()).isEqualTo(Map.of("b", "1"));
        assertThat(redis.ttl(key)).isPositive();
    }
}
