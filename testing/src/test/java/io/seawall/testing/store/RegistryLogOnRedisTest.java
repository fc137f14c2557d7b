package io.seawall.testing.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import io.seawall.spi.FleetRegistry;
import io.seawall.testing.RedisBackend;
import io.seawall.testing.RedisServer;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The log of the fleet registry never explains a change that it may have missed. */
@ParameterizedClass
@EnumSource(RedisBackend.class)
class RegistryLogOnRedisTest extends RegistryTestBase {
    private String section;
    private String log;
    private long first;
    private RedisCommands<String, String> redis;

    @BeforeEach
    void findTheLog() {
        first = postWatched(update("a", "1"));
        section = fleet.namespace() + ":sw1-board:fleet";
        log = fleet.namespace() + ":sw1-board-log:{" + section + "}";
        redis = ((RedisBackend) backend)
                .primaries().stream()
                        .map(RedisServer::commands)
                        .filter(server -> !server.keys(log).isEmpty())
                        .findFirst()
                        .orElseThrow();
    }

    @Test
    void aWriterThatKeepsNoLogLeavesAGap() {
        // Such a writer may happen to leave the version on the very slot that the log would use next.
        for (int step : new int[] {1, FleetRegistry.LOGGED_WRITES}) {
            long before = postWatched(update("b", "1"));
            long unlogged = redis.hincrby(section, "version", step);
            long after = postWatched(update("c", "1"));

            assertThat(changedBetween(before, unlogged)).isEmpty();
            assertThat(changedBetween(before, after)).isEmpty();
            assertThat(changedBetween(first, unlogged)).isEmpty();
            assertThat(changedBetween(unlogged, after)).contains(Set.of("c"));
        }
    }

    @Test
    void aLostSectionIsNotExplainedByTheLogThatItLeft() {
        postWatched(update("b", "1"));
        redis.del(section);

        assertThat(changedBetween(first, postWatched(update("c", "1")))).isEmpty();
    }

    @Test
    void aDamagedSlotExplainsNothing() {
        long second = postWatched(update("b", "1"));
        String rename = "redis.call('HSET', KEYS[1], ARGV[1], redis.call('HGET', KEYS[1], ARGV[1]):sub(1, -2) .. 'x')";
        redis.eval(
                rename,
                ScriptOutputType.STATUS,
                new String[] {log},
                Long.toString(first % FleetRegistry.LOGGED_WRITES));

        assertThat(changedBetween(first, second)).isEmpty();
    }

    @Test
    void aLogOfAnotherTypeIsReplaced() {
        redis.set(log, "junk");
        assertThat(changedBetween(first, first + 1)).isEmpty();

        long second = postWatched(update("b", "1"));
        assertThat(changedBetween(second, postWatched(update("c", "1")))).contains(Set.of("c"));
    }

    @Test
    void theLogIsBoundedInSlotsBytesAndTime() {
        assertThat(changedBetween(first, postWatched(update("x".repeat(70_000), "1"))))
                .isEmpty();
        IntStream.range(0, 300).forEach(n -> postWatched(update("p" + n, "1")));

        assertThat(redis.hlen(log)).isEqualTo(FleetRegistry.LOGGED_WRITES);
        assertThat(redis.ttl(log)).isBetween(1L, 60L);
    }
}
