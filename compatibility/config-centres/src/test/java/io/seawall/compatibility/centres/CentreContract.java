package io.seawall.compatibility.centres;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.CacheSettings;
import io.seawall.Health;
import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.Strategy;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;

/** What holds with every configuration centre. The tests of one centre share an application. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class CentreContract {
    static final String PRODUCT = "seawall.caches.product.";
    private static final Map<String, String> AT_STARTUP = Map.of("shop.name", "corner", PRODUCT + "ttl", "7m");

    ConfigurableApplicationContext application;
    SeawallCache<String, String> products;
    private Seawall node;
    private CacheSettings initial;

    /** Starts the stand-in, and returns the properties that point the client at it and at the directory. */
    abstract Map<String, Object> startCentre(Map<String, String> properties, Path directory) throws IOException;

    /** Replaces all that the centre holds for the application. */
    abstract void publish(Map<String, String> properties);

    abstract void stopCentre() throws Exception;

    @BeforeAll
    void start(@TempDir Path directory) throws IOException {
        Map<String, Object> properties = new HashMap<>(Map.of(
                "spring.application.name",
                "shop",
                "spring.main.banner-mode",
                "off",
                "logging.level.root",
                "warn",
                "spring.cloud.config.enabled",
                false,
                "spring.cloud.nacos.config.enabled",
                false,
                "spring.nacos.config.enabled",
                false));
        properties.putAll(startCentre(AT_STARTUP, directory));
        application =
                new SpringApplicationBuilder(Shop.class).properties(properties).run();
        node = application.getBean(Seawall.class);
        products = node.cache("product", String.class, String.class).build(key -> "product " + key);
        initial = products.settings();
    }

    @BeforeEach
    void returnToTheStartupSettings() {
        publish(AT_STARTUP);
        eventually(() -> {
            assertThat(products.settings()).isEqualTo(initial);
            assertThat(node.health().problems()).isEmpty();
        });
    }

    @AfterAll
    void stop() throws Exception {
        try (ConfigurableApplicationContext closing = application) {
            stopCentre();
        }
    }

    @Test
    void theStrategySwitchesAndSwitchesBack() {
        publishAlso(Map.of(PRODUCT + "strategy", "logical"));
        eventually(() -> assertThat(products.settings().strategy()).isEqualTo(Strategy.LOGICAL));

        publish(AT_STARTUP);
        eventually(() -> assertThat(products.settings().strategy()).isEqualTo(Strategy.AUTO));
    }

    @Test
    void aLowerThresholdMakesAQuietKeyHot() {
        publishAlso(Map.of("seawall.defaults.hot.threshold", "10"));
        eventually(() -> assertThat(products.settings().hot().threshold()).isEqualTo(10));
        eventually(() -> {
            products.get("quiet");
            assertThat(products.isHot("quiet")).isTrue();
        });

        publish(AT_STARTUP);
        eventually(() -> assertThat(products.settings().hot().threshold()).isEqualTo(500));
    }

    @Test
    void listedKeysAreHotAndLoadedUntilTheListIsRemoved() {
        publishAlso(Map.of(PRODUCT + "hot.keys", "phone, 茅台"));
        eventually(() -> {
            assertThat(products.isHot("phone")).isTrue();
            assertThat(products.getIfPresent("茅台")).isEqualTo("product 茅台");
        });

        publish(AT_STARTUP);
        eventually(() -> {
            assertThat(products.settings().hot().keys()).isEmpty();
            assertThat(products.isHot("phone")).isFalse();
        });
    }

    @Test
    void aSettingGivenAtStartupCanBeRemoved() {
        assertThat(initial.ttl()).hasMinutes(7);

        publish(Map.of("shop.name", "corner"));
        eventually(() -> assertThat(products.settings().ttl()).hasMinutes(10));
    }

    @ParameterizedTest
    @CsvSource({
        "seawall.caches.product.stratgy, mutex, caches.product.strategy",
        "seawall.defaults.max-wait, 600, 600ms",
        "seawall.namespace, another, cannot change"
    })
    void aBadChangeKeepsTheLastGoodSettingsAndShowsInHealthUntilMended(String name, String value, String mend) {
        publishAlso(Map.of(PRODUCT + "strategy", "logical"));
        eventually(() -> assertThat(products.settings().strategy()).isEqualTo(Strategy.LOGICAL));
        CacheSettings lastGood = products.settings();

        publishAlso(Map.of(PRODUCT + "strategy", "plain", name, value));
        eventually(() -> assertThat(node.health().problems()).singleElement().satisfies(problem -> {
            assertThat(problem.kind()).isEqualTo(Health.Kind.SETTINGS_NOT_APPLIED);
            assertThat(problem.detail()).contains(mend);
        }));
        assertThat(products.settings()).isEqualTo(lastGood);

        publishAlso(Map.of(PRODUCT + "strategy", "plain"));
        eventually(() -> {
            assertThat(products.settings().strategy()).isEqualTo(Strategy.PLAIN);
            assertThat(node.health().problems()).isEmpty();
        });
    }

    void publishAlso(Map<String, String> more) {
        Map<String, String> properties = new HashMap<>(AT_STARTUP);
        properties.putAll(more);
        publish(properties);
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(30))
                .untilAsserted(assertion);
    }

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    static class Shop {}
}
