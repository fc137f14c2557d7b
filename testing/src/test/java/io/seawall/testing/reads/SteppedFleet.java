package io.seawall.testing.reads;

import io.seawall.ReadOptions;
import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.internal.node.NodeBuilder;
import io.seawall.testing.ManualScheduler;
import io.seawall.testing.fixture.Backend;
import io.seawall.testing.fixture.Fleet;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;

/**
 * The base of tests in which nothing happens by itself. Its nodes share an in-memory store, time passes in
 * {@link #pass}, and what they give their executor waits for {@link #runBackground}.
 */
abstract class SteppedFleet {
    static final String KEY = "key";

    final Fleet fleet = Fleet.on(Backend.MEMORY);
    final ManualScheduler clock = (ManualScheduler) fleet.site().clock();
    final Queue<Runnable> background = new ConcurrentLinkedQueue<>();
    final AtomicInteger loads = new AtomicInteger();
    volatile boolean originDown;
    Executor executor = background::add;

    private int nodes;

    @AfterEach
    void closeNodes() {
        fleet.close();
    }

    /** The origin: its values are v1, v2 and so on, by the number of the load. */
    String load(Object key) {
        int number = loads.incrementAndGet();
        if (originDown) {
            throw new IllegalStateException("The origin is down");
        }
        return "v" + number;
    }

    /** Starts a node with a TTL of 100 s, no jitter, and these defaults, each written as {@code name=value}. */
    Seawall node(String... defaults) {
        return node(builder -> {}, defaults).seawall();
    }

    Fleet.Node node(Consumer<NodeBuilder> extras, String... defaults) {
        Map<String, String> settings = new HashMap<>(Map.of("defaults.ttl", "100s", "defaults.jitter", "0"));
        for (String setting : defaults) {
            String[] parts = setting.split("=", 2);
            settings.put("defaults." + parts[0], parts[1]);
        }
        return fleet.node(builder -> extras.accept(builder.executor(task -> executor.execute(task))
                .random(new Random(nodes++))
                .settings(settings)));
    }

    /** Returns the cache of a new node. */
    SeawallCache<String, String> cache(String... defaults) {
        return cacheOn(node(defaults));
    }

    SeawallCache<String, String> cacheOn(Seawall node) {
        return node.cache("items", String.class, String.class).build(this::load);
    }

    /** Starts a read whose load, if it is given one, lasts until the test ends it. */
    SlowRead readSlowly(SeawallCache<String, String> cache, String key) {
        SlowRead read = new SlowRead();
        read.result = cache.getAsync(key, unused -> read.begin(), ReadOptions.defaults());
        runBackground();
        return read;
    }

    void pass(long seconds) {
        clock.advance(Duration.ofSeconds(seconds));
    }

    void passMillis(long millis) {
        clock.advance(Duration.ofMillis(millis));
    }

    void runBackground() {
        for (Runnable task = background.poll(); task != null; task = background.poll()) {
            task.run();
        }
    }

    static final class SlowRead {
        final CompletableFuture<String> load = new CompletableFuture<>();
        CompletableFuture<String> result;
        volatile boolean loading;

        private CompletableFuture<String> begin() {
            loading = true;
            return load;
        }
    }
}
