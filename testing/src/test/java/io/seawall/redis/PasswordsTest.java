package io.seawall.redis;

import static io.seawall.redis.StoreNode.eventually;
import static io.seawall.redis.StoreNode.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.seawall.testing.RedisSentinel;
import io.seawall.testing.RedisServer;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Whatever goes wrong with a password, the cause is told and the password is not. */
class PasswordsTest {
    private static final String SECRET = "open-sesame";

    private final Logger root = Logger.getLogger("");
    private final ByteArrayOutputStream log = new ByteArrayOutputStream();
    private final StreamHandler handler = new StreamHandler(log, new SimpleFormatter());

    @BeforeEach
    void listen() {
        root.addHandler(handler);
    }

    @AfterEach
    void checkTheLog() {
        root.removeHandler(handler);
        handler.flush();
        assertThat(log.toString(StandardCharsets.UTF_8)).contains("There is no").doesNotContain(SECRET);
    }

    @Test
    void aWrongPasswordOrUser() {
        try (RedisServer server = RedisServer.start("--requirepass", "another")) {
            assertTold(server.uri().replace("//", "//:" + SECRET + "@"), "WRONGPASS");
            assertTold(server.uri().replace("//", "//nobody:" + SECRET + "@"), "WRONGPASS");
            assertTold(server.uri(), "NOAUTH");
        }
    }

    @Test
    void aServerThatQuotesTheCommandsThatItDoesNotKnow() {
        try (RedisServer server = RedisServer.start("--rename-command", "HELLO", "", "--rename-command", "AUTH", "")) {
            assertTold(server.uri().replace("//", "//:" + SECRET + "@"), "unknown command");
        }
    }

    @Test
    void aWrongPasswordForSentinelOrForTheServersBehindIt() {
        try (RedisSentinel group = RedisSentinel.start(1, "another", SECRET)) {
            String uri = group.uri().replace("//", "//:" + SECRET + "@");
            assertTold(uri.replace("#", "?sentinelPassword=" + SECRET + "2#"), "Sentinel at [^;]*WRONGPASS");
            assertTold(uri.replace("#", "?sentinelPassword=" + SECRET + "#"), "Redis at [^;]*WRONGPASS");
        }
    }

    @Test
    void seedsThatAreDown() {
        String seeds = "127.0.0.1:%d,127.0.0.1:%d";
        try (RedisServer first = RedisServer.start();
                RedisServer second = RedisServer.start()) {
            first.kill();
            second.kill();
            assertTold("redis://app:" + SECRET + "@" + seeds.formatted(first.port(), second.port()), "refused");
        }
    }

    private void assertTold(String uri, String cause) {
        try (StoreNode node = new StoreNode(uri);
                CacheNode cacheNode = new CacheNode(uri, () -> "tea", Map.of("hot-store.uri", uri))) {
            eventually()
                    .untilAsserted(() ->
                            assertThat(cacheNode.seawall.health().toString()).containsPattern(cause));
            Throwable failure = catchThrowable(() -> node.read(key(42)));
            assertThat(failure).isNotNull();
            // The log prints it with all its causes.
            handler.publish(recordOf(failure));
            assertThat(cacheNode.products.get("42")).isEqualTo("tea");
            assertThat(node.store + " " + cacheNode.seawall + cacheNode.products + cacheNode.seawall.health())
                    .doesNotContain(SECRET);
        }
    }

    private static LogRecord recordOf(Throwable failure) {
        LogRecord record = new LogRecord(Level.WARNING, "A read failed");
        record.setThrown(failure);
        return record;
    }
}
