package io.seawall.benchmarks.hits;

import io.seawall.benchmarks.peers.Contender;
import io.seawall.benchmarks.peers.Node;
import io.seawall.benchmarks.peers.Setup;
import io.seawall.testing.RedisServer;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** One thread reads 10,000 keys by Zipf's law, all of them in the local tier, with a real Redis behind it. */
@State(Scope.Benchmark)
@Warmup(iterations = 20)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class LocalHit {
    private static final int KEYS = 10_000;

    @Param({"CAFFEINE", "BY_HAND", "JETCACHE", "REDISSON", "SEAWALL"})
    public Contender contender;

    @Param
    public Value value;

    private final Keys keys = Keys.zipf(KEYS);
    private RedisServer redis;
    private Node<?> node;

    @org.openjdk.jmh.annotations.Setup
    public void start() {
        redis = RedisServer.start();
        node = contender.start(value.setup(redis.port()).with(Setup.Copies.ALL));
        for (long key = 0; key < KEYS; key++) {
            node.get(key);
        }
    }

    @Benchmark
    public @Nullable Object read() {
        return node.get(keys.next());
    }

    @TearDown
    public void stop() {
        node.close();
        redis.close();
    }
}
