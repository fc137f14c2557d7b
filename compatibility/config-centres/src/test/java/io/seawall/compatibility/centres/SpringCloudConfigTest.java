package io.seawall.compatibility.centres;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.cloud.context.refresh.ContextRefresher;

/** The real Spring Cloud Config client, against a stand-in for its server. */
final class SpringCloudConfigTest extends CentreContract {
    private JsonServer server;
    private volatile Map<String, String> published;

    @Test
    void aFileThatTheServerNoLongerSendsStaysInTheEnvironmentAndInForce() {
        publish(Map.of());
        assertThat(application.getEnvironment().getProperty("shop.name")).isEqualTo("corner");
        assertThat(products.settings().ttl()).hasMinutes(7);
    }

    @Override
    Map<String, Object> startCentre(Map<String, String> properties, Path directory) throws IOException {
        published = properties;
        server = new JsonServer();
        server.serve(
                "/shop/default",
                () -> Map.of(
                        "name",
                        "shop",
                        "profiles",
                        List.of("default"),
                        "propertySources",
                        published.isEmpty()
                                ? List.of()
                                : List.of(Map.of("name", "shop.properties", "source", published))));
        return Map.of("spring.cloud.config.enabled", true, "spring.config.import", "configserver:" + server.url());
    }

    @Override
    void publish(Map<String, String> properties) {
        published = properties;
        // This server pushes nothing. The refresh endpoint and the bus both end in this call.
        application.getBean(ContextRefresher.class).refresh();
    }

    @Override
    void stopCentre() {
        server.close();
    }
}
