package io.seawall.benchmarks.peers;

import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.KeyValue;
import io.lettuce.core.RedisClient;
import io.lettuce.core.SetArgs;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.api.sync.RedisClusterCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.codec.RedisCodec;
import io.lettuce.core.codec.StringCodec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Cache-aside by hand. With a lock it is the common recipe: {@code SET NX EX 3}, or sleep 50 ms and read again. */
public final class RecipeNode<V> implements Node<V> {
    private static final Duration SLEEP = Duration.ofMillis(50);

    private final Setup<V> setup;
    private final boolean locks;
    private final Bytes<V> bytes;
    private final AbstractRedisClient client;
    private final RedisClusterCommands<String, byte[]> redis;

    public RecipeNode(Setup<V> setup, boolean locks) {
        this.setup = setup;
        this.locks = locks;
        this.bytes = new Bytes<>(setup.type());
        this.client = Lettuce.client(setup);
        RedisCodec<String, byte[]> codec = RedisCodec.of(StringCodec.UTF8, ByteArrayCodec.INSTANCE);
        this.redis = client instanceof RedisClusterClient cluster
                ? cluster.connect(codec).sync()
                : ((RedisClient) client).connect(codec).sync();
    }

    @Override
    public V get(Long key) {
        String name = nameOf(key);
        while (true) {
            V cached = bytes.deserialize(redis.get(name));
            if (cached != null) {
                return cached;
            }
            if (!locks) {
                return load(key);
            }
            if (redis.set(name + ":lock", new byte[1], SetArgs.Builder.nx().ex(3)) != null) {
                try {
                    V meanwhile = bytes.deserialize(redis.get(name));
                    return meanwhile != null ? meanwhile : load(key);
                } finally {
                    redis.del(name + ":lock");
                }
            }
            LockSupport.parkNanos(SLEEP.toNanos());
        }
    }

    /** Reads keys with one {@code MGET}, which Lettuce splits by slot on a cluster. */
    public List<@Nullable V> getAll(List<Long> keys) {
        List<@Nullable V> values = new ArrayList<>(keys.size());
        for (KeyValue<String, byte[]> found :
                redis.mget(keys.stream().map(this::nameOf).toArray(String[]::new))) {
            values.add(found.hasValue() ? bytes.deserialize(found.getValue()) : null);
        }
        return values;
    }

    @Override
    public void invalidate(Long key) {
        redis.del(nameOf(key));
    }

    @Override
    public void close() {
        Lettuce.close(client);
    }

    private V load(Long key) {
        V value = setup.loader().apply(key);
        redis.set(nameOf(key), bytes.serialize(value), SetArgs.Builder.px(setup.ttl()));
        return value;
    }

    private String nameOf(Long key) {
        return setup.namespace() + ":item:" + key;
    }
}
