package io.seawall.benchmarks.peers;

import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.redis.RedisStore;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Seawall on the real clock, with the fence and detection on, and default settings but for those of the set-up. */
public final class SeawallNode<V> implements Node<V> {
    private final Seawall seawall;
    private final SeawallCache<Long, V> cache;

    public SeawallNode(Setup<V> setup, Map<String, String> settings) {
        String local = switch (setup.copies()) {
            case AS_BY_DEFAULT -> "hot";
            case ALL -> "all";
            case NONE -> "none";
        };
        seawall = Seawall.builder()
                .store(RedisStore.connect(setup.uri()))
                .settings(Map.of(
                        "namespace", setup.namespace(),
                        "redis.timeout", setup.timeout(),
                        "defaults.ttl", setup.ttl(),
                        "defaults.local", local))
                .settings(settings)
                .build();
        cache = seawall.cache("item", Long.class, setup.type()).build(setup.loader()::apply);
    }

    public Seawall seawall() {
        return seawall;
    }

    public SeawallCache<Long, V> cache() {
        return cache;
    }

    @Override
    public @Nullable V get(Long key) {
        return cache.get(key);
    }

    @Override
    public void invalidate(Long key) {
        cache.invalidate(key);
    }

    @Override
    public void close() {
        seawall.close();
    }
}
