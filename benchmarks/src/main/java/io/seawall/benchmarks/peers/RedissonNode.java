package io.seawall.benchmarks.peers;

import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.redisson.Redisson;
import org.redisson.api.RMap;
import org.redisson.api.RedissonClient;
import org.redisson.api.map.MapLoader;
import org.redisson.api.options.LocalCachedMapOptions;
import org.redisson.api.options.MapOptions;
import org.redisson.config.BaseConfig;
import org.redisson.config.Config;

/**
 * Redisson's local cached map with a loader, in its quickest mode, and clearing its copies when it reconnects. The free
 * edition has no TTL in Redis for such a map, so the TTL applies to the copies alone.
 */
final class RedissonNode<V> implements Node<V> {
    private final RedissonClient client;
    private final RMap<Long, V> map;

    RedissonNode(Setup<V> setup) {
        Config config = new Config();
        BaseConfig<?> servers = setup.cluster()
                ? config.useClusterServers().addNodeAddress(setup.uri())
                : config.useSingleServer().setAddress(setup.uri());
        servers.setTimeout((int) setup.timeout().toMillis()).setRetryAttempts(0);
        client = Redisson.create(config);
        MapLoader<Long, V> loader = new MapLoader<>() {
            @Override
            public V load(Long key) {
                return setup.loader().apply(key);
            }

            @Override
            public Iterable<Long> loadAllKeys() {
                return List.of();
            }
        };
        map = setup.copies() == Setup.Copies.NONE
                ? client.getMap(MapOptions.<Long, V>name(setup.namespace()).loader(loader))
                : client.getLocalCachedMap(LocalCachedMapOptions.<Long, V>name(setup.namespace())
                        .loader(loader)
                        .timeToLive(setup.ttl())
                        .useObjectAsCacheKey(true)
                        .reconnectionStrategy(LocalCachedMapOptions.ReconnectionStrategy.CLEAR));
    }

    @Override
    public @Nullable V get(Long key) {
        return map.get(key);
    }

    @Override
    public void invalidate(Long key) {
        map.fastRemove(key);
    }

    @Override
    public void close() {
        client.shutdown(0, 2, TimeUnit.SECONDS);
    }
}
