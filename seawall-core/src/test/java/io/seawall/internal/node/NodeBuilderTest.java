package io.seawall.internal.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.CacheSettings;
import io.seawall.Seawall;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NodeBuilderTest {

    @Test
    void laterSettingsWinNameByNameHoweverTheyAreSpelledOrNested() {
        try (Seawall seawall = Seawall.builder()
                .settings(Map.of("caches", Map.of("product", Map.of("ttl", "1m", "max-wait", "1s"))))
                .settings(Map.of("caches", Map.of("product", Map.of("maxWait", "2s"))))
                .build()) {
            CacheSettings settings =
                    seawall.cache("product", Long.class, String.class).build().settings();

            assertThat(settings.ttl()).isEqualTo(Duration.ofMinutes(1));
            assertThat(settings.maxWait()).isEqualTo(Duration.ofSeconds(2));
        }
    }
}
