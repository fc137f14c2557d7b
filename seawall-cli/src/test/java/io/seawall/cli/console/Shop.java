package io.seawall.cli.console;

import static org.awaitility.Awaitility.await;

import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.Strategy;
import io.seawall.cli.fleet.FleetLink;
import io.seawall.cli.fleet.FleetStatus;
import io.seawall.redis.RedisStore;
import io.seawall.testing.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ConditionFactory;

/** Two nodes with a cache named {@code product}, on a Redis of their own. */
final class Shop implements AutoCloseable {
    final RedisServer redis = RedisServer.start();
    final List<SeawallCache<String, String>> caches = new ArrayList<>();
    final FleetLink link;
    private final List<Seawall> nodes = List.of(node(), node());

    Shop() {
        for (Seawall node : nodes) {
            caches.add(node.cache("product", String.class, String.class).build());
        }
        link = soon().ignoreExceptions().until(() -> FleetLink.toExisting(redis.uri(), "shop"), found -> true);
        soon().until(() -> FleetStatus.read(link).settings().values().stream()
                        .filter(report -> report.caches().containsKey("product"))
                        .count()
                == nodes.size());
    }

    static ConditionFactory soon() {
        return await().atMost(Duration.ofSeconds(60)).pollInSameThread();
    }

    /** Reads a key many times on every node. Its value is its own text. */
    void read(String key) {
        for (int i = 0; i < 100; i++) {
            caches.forEach(cache -> cache.get(key, text -> text));
        }
    }

    /** Returns the strategy that each node follows. */
    List<Strategy> strategies() {
        return caches.stream().map(cache -> cache.settings().strategy()).toList();
    }

    @Override
    public void close() {
        link.close();
        nodes.forEach(Seawall::close);
        redis.close();
    }

    private Seawall node() {
        return Seawall.builder()
                .store(RedisStore.connect(redis.uri()))
                .settings(Map.of("namespace", "shop", "defaults.hot.threshold", "50"))
                .build();
    }
}
