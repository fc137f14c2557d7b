package io.seawall.redis;

import static io.seawall.redis.StoreNode.eventually;
import static io.seawall.redis.StoreNode.key;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.SslOptions;
import io.lettuce.core.api.sync.RedisCommands;
import io.seawall.spi.Group;
import io.seawall.testing.RedisCluster;
import io.seawall.testing.RedisServer;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;

@EnabledIf(value = "redisHasTls", disabledReason = "This redis-server was built without TLS; set REDIS_BINARY")
class TlsTest {
    private static Identity server;
    private static Identity client;

    @AutoClose
    private final RedisServer redis = RedisServer.start();

    static boolean redisHasTls() {
        try (RedisServer probe = RedisServer.start()) {
            return !probe.commands().configGet("tls-port").isEmpty();
        }
    }

    @BeforeAll
    static void makeCertificates(@TempDir Path directory) throws Exception {
        server = Identity.create(directory, "server");
        client = Identity.create(directory, "client");
    }

    @Test
    void commandsAndMessagesTravelOverTls() {
        String uri = serveTls(redis, "no");
        try (StoreNode writer =
                        new StoreNode(RedisStore.connect(uri, trusting(server).build()));
                StoreNode listener =
                        new StoreNode(RedisStore.connect(uri, trusting(server).build()))) {
            eventually()
                    .until(() -> writer.store.problems().isEmpty()
                            && listener.store.problems().isEmpty());

            writer.put(key(42), "tea");

            assertThat(listener.text(key(42))).isEqualTo("tea");
            writer.clear("product");
            eventually().until(() -> listener.heard.contains("cleared product"));
        }
    }

    @Test
    void mutualTlsReachesEveryPrimaryOfACluster() {
        try (RedisCluster cluster = RedisCluster.start()) {
            String uri = "";
            for (RedisServer primary : cluster.primaries()) {
                uri = serveTls(primary, "yes");
                String port = uri.substring(uri.lastIndexOf(':') + 1);
                primary.commands().configSet("cluster-announce-port", port);
            }
            try (StoreNode node = new StoreNode(RedisStore.connect(uri, presenting(client)))) {
                eventually().until(() -> node.store.problems().isEmpty());

                IntStream.range(0, 30).forEach(id -> node.put(key(id), "tea"));

                assertThat(cluster.primaries()).allMatch(primary -> StoreNode.valuesOn(primary) > 0);
                node.store.invalidate(Group.ofCache("product"), 0).join();
                eventually()
                        .until(() ->
                                cluster.primaries().stream().allMatch(primary -> StoreNode.valuesOn(primary) == 0));
            }
        }
    }

    @Test
    void aServerThatIsNotTrustedIsRefused() {
        assertRefused(RedisStore.connect(serveTls(redis, "no")), "valid certification path");
    }

    @Test
    void aCertificateForAnotherHostIsRefused() {
        String uri = serveTls(redis, "no").replace("127.0.0.1", "localhost");
        assertRefused(RedisStore.connect(uri, trusting(server).build()), "matching localhost");
    }

    @Test
    void aNodeWithoutTheRightCertificateIsTurnedAway() {
        String uri = serveTls(redis, "yes");
        assertRefused(RedisStore.connect(uri, trusting(server).build()), "certificate");
        assertRefused(RedisStore.connect(uri, presenting(server)), "certificate|unknown_ca");
    }

    private static void assertRefused(RedisStore store, String reason) {
        try (StoreNode node = new StoreNode(store)) {
            eventually()
                    .untilAsserted(() -> assertThat(node.store.problems().toString())
                            .containsPattern(reason)
                            .doesNotContain(Identity.PASSWORD));
            assertThat(node.store.read(key(42))).isCompletedExceptionally();
        }
    }

    private static SslOptions.Builder trusting(Identity identity) {
        return SslOptions.builder().trustManager(identity.certificate().toFile());
    }

    private static SslOptions presenting(Identity identity) {
        return trusting(server)
                .keystore(identity.keyStore().toFile(), Identity.PASSWORD.toCharArray())
                .build();
    }

    /** Opens a second port for TLS, and returns its URI. */
    private static String serveTls(RedisServer target, String askForCertificate) {
        RedisCommands<String, String> redis = target.commands();
        int port = RedisServer.freePort();
        redis.configSet("tls-cert-file", server.certificate().toString());
        redis.configSet("tls-key-file", server.key().toString());
        redis.configSet("tls-ca-cert-file", client.certificate().toString());
        redis.configSet("tls-auth-clients", askForCertificate);
        redis.configSet("tls-port", Integer.toString(port));
        return "rediss://127.0.0.1:" + port;
    }
}
