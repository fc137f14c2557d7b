package io.seawall.benchmarks.peers;

import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.resource.ClientResources;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;

/** Spring Data Redis's cache, read as {@code sync = true} reads it. Only its locking writer merges loads. */
public final class SpringNode<V> implements Node<V> {
    private final Setup<V> setup;
    private final ClientResources resources = Lettuce.resources();
    private final LettuceConnectionFactory connections;
    private final RedisCacheManager manager;
    private final Cache cache;

    public SpringNode(Setup<V> setup, boolean locking) {
        this(
                setup,
                locking,
                setup.cluster()
                        ? new RedisClusterConfiguration(List.of("127.0.0.1:" + setup.port()))
                        : new RedisStandaloneConfiguration("127.0.0.1", setup.port()));
    }

    public SpringNode(Setup<V> setup, boolean locking, RedisConfiguration redis) {
        this.setup = setup;
        connections = new LettuceConnectionFactory(
                redis,
                LettuceClientConfiguration.builder()
                        .clientResources(resources)
                        // A cluster's connections open on first use, and would reject that command.
                        .clientOptions(
                                RedisConfiguration.isClusterConfiguration(redis)
                                        ? ClusterClientOptions.create()
                                        : Lettuce.options(setup))
                        .commandTimeout(setup.timeout())
                        .shutdownQuietPeriod(Duration.ZERO)
                        .build());
        connections.start();
        RedisCacheWriter writer = RedisCacheWriter.create(connections, options -> {
            options.immediateWrites();
            if (locking) {
                options.enableLocking();
            }
        });
        manager = RedisCacheManager.builder(writer)
                .cacheDefaults(RedisCacheConfiguration.defaultCacheConfig()
                        .prefixCacheNameWith(setup.namespace())
                        .entryTtl(setup.ttl())
                        .serializeValuesWith(SerializationPair.fromSerializer(new Bytes<>(setup.type()))))
                .build();
        cache = Objects.requireNonNull(manager.getCache(setup.namespace()));
    }

    public RedisCacheManager manager() {
        return manager;
    }

    @Override
    public @Nullable V get(Long key) {
        return cache.get(key, () -> setup.loader().apply(key));
    }

    @Override
    public void invalidate(Long key) {
        cache.evict(key);
    }

    @Override
    public void close() {
        connections.destroy();
        Lettuce.close(resources);
    }
}
