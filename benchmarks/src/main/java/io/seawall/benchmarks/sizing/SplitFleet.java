package io.seawall.benchmarks.sizing;

import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.internal.memory.MemoryServer;
import io.seawall.internal.node.NodeBuilder;
import io.seawall.internal.support.SystemScheduler;
import io.seawall.redis.RedisStore;
import io.seawall.spi.StoreClient;
import io.seawall.spi.StoreContext;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;

/** Nodes that detect through Redis and keep their entries in memory, so that Redis sees no command for a read. */
final class SplitFleet implements AutoCloseable {
    final List<Seawall> nodes = new ArrayList<>();
    final List<SeawallCache<Integer, String>> caches = new ArrayList<>();

    private final SystemScheduler clock = new SystemScheduler();
    private final List<AtomicReference<StoreClient>> entries = new ArrayList<>();
    private final List<StoreContext> contexts = new ArrayList<>();

    SplitFleet(String uri, int size) {
        Map<String, String> settings = Map.of("namespace", UUID.randomUUID().toString(), "redis.timeout", "20s");
        MemoryServer memory = new MemoryServer(clock);
        for (int i = 0; i < size; i++) {
            AtomicReference<StoreClient> own = new AtomicReference<>(memory.connect());
            entries.add(own);
            Seawall node = new NodeBuilder()
                    .store(() -> split(RedisStore.connect(uri).newClient(), own))
                    .scheduler(clock)
                    .settings(settings)
                    .build();
            nodes.add(node);
            caches.add(node.cache("items", Integer.class, String.class).build(key -> "value"));
        }
    }

    /** Takes every entry off the heap. */
    void forgetEntries() {
        MemoryServer memory = new MemoryServer(clock);
        for (int i = 0; i < entries.size(); i++) {
            StoreClient empty = memory.connect();
            empty.open(contexts.get(i));
            entries.get(i).set(empty);
        }
    }

    @Override
    public void close() {
        nodes.forEach(Seawall::close);
        clock.close();
    }

    private StoreClient split(StoreClient redis, AtomicReference<StoreClient> memory) {
        Class<?>[] type = {StoreClient.class};
        return (StoreClient) Proxy.newProxyInstance(StoreClient.class.getClassLoader(), type, (proxy, method, args) -> {
            switch (method.getName()) {
                case "registry", "readCounts" -> {
                    return method.invoke(redis, args);
                }
                case "open" -> {
                    contexts.add((StoreContext) args[0]);
                    method.invoke(redis, args);
                }
                case "close" -> redis.close();
                default -> {}
            }
            return method.invoke(memory.get(), args);
        });
    }
}
