package io.seawall.compatibility.centres;

import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.cloud.nacos.NacosConfigManager;
import com.alibaba.nacos.api.exception.NacosException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;

/** The real Nacos client and Spring Cloud Alibaba's starter, against a stand-in for the server. */
final class NacosTest extends CentreContract {
    private NacosStandIn server;
    private int releases;

    @Test
    void aYamlListOfKeysCanShrink() {
        String document = """
                seawall:
                  caches:
                    product:
                      strategy: logical
                      hot:
                        keys: [%s]
                """;
        server.publish(document.formatted("1001, 1002"));
        eventually(() -> assertThat(products.settings().hot().keys()).containsExactly("1001", "1002"));

        server.publish(document.formatted("1002"));
        eventually(() -> assertThat(products.settings().hot().keys()).containsExactly("1002"));
    }

    @ParameterizedTest
    @ValueSource(strings = {NacosStandIn.DELETED, "# seawall.caches.product.ttl: 7m\r\n\r\n"})
    void deletingOrEmptyingTheDocumentSwitchesBackAndTouchesNoOtherProperty(String document) {
        server.publish(document);
        eventually(() -> assertThat(products.settings().ttl()).hasMinutes(10));
        assertThat(application.getEnvironment().getProperty("shop.name")).isEqualTo("corner");
    }

    @Override
    Map<String, Object> startCentre(Map<String, String> properties, Path directory) throws IOException {
        System.setProperty("JM.SNAPSHOT.PATH", directory.toString());
        System.setProperty("JM.LOG.PATH", directory.toString());
        System.setProperty("nacos.logging.default.config.enabled", "false");
        System.setProperty("nacos.server.grpc.port.offset", "0");
        System.setProperty("limitTime", "1000");
        server = new NacosStandIn("shop.yaml");
        publish(properties);
        return Map.of(
                "spring.cloud.nacos.config.enabled",
                true,
                "spring.nacos.config.enabled",
                true,
                "spring.cloud.nacos.config.server-addr",
                server.address(),
                "spring.config.import",
                "nacos:shop.yaml");
    }

    @Override
    void publish(Map<String, String> properties) {
        // The client reports no change if a document returns to the same text while it still handles the last one.
        server.publish(new Yaml().dumpAsMap(properties) + "# release " + releases++);
    }

    @Override
    void stopCentre() throws NacosException {
        try (NacosStandIn closing = server) {
            application.getBean(NacosConfigManager.class).getConfigService().shutDown();
        }
    }
}
