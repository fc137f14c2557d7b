package io.seawall.compatibility.centres;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** The real Apollo client, against a stand-in for its config service. */
final class ApolloTest extends CentreContract {
    private final Semaphore unannounced = new Semaphore(0);
    private final AtomicLong notifications = new AtomicLong();
    private JsonServer server;
    private volatile Map<String, String> published;

    @Test
    void emptyingTheNamespaceSwitchesBack() {
        publish(Map.of());
        eventually(() -> assertThat(products.settings().ttl()).hasMinutes(10));
    }

    @Override
    Map<String, Object> startCentre(Map<String, String> properties, Path directory) throws IOException {
        published = properties;
        server = new JsonServer();
        server.serve("/configs/shop/default/application", this::release);
        server.serve("/notifications/v2", this::longPoll);
        System.setProperty("apollo.longPollingInitialDelayInMills", "0");
        System.setProperty("apollo.longPollQPS", "100");
        System.setProperty("apollo.loadConfigQPS", "100");
        return Map.of(
                "app.id", "shop",
                "apollo.bootstrap.enabled", true,
                "apollo.meta", server.url(),
                "apollo.config-service", server.url(),
                "apollo.cache-dir", directory.toString());
    }

    private Map<String, Object> release() {
        return Map.of(
                "appId", "shop",
                "cluster", "default",
                "namespaceName", "application",
                "releaseKey", "release-" + notifications.get(),
                "configurations", published);
    }

    private List<Map<String, Object>> longPoll() throws InterruptedException {
        return unannounced.tryAcquire(1, TimeUnit.MINUTES)
                ? List.of(Map.of("namespaceName", "application", "notificationId", notifications.incrementAndGet()))
                : List.of();
    }

    @Override
    void publish(Map<String, String> properties) {
        published = properties;
        unannounced.release();
    }

    @Override
    void stopCentre() {
        server.close();
    }
}
