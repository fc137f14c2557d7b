package io.seawall.benchmarks.hits;

import io.seawall.benchmarks.peers.Contender;
import io.seawall.benchmarks.peers.Node;
import io.seawall.benchmarks.peers.Setup;
import io.seawall.testing.RedisServer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.ThreadParams;

/** Sixteen threads read keys that are all in Redis, and too many for any to be hot. */
@State(Scope.Benchmark)
@Warmup(iterations = 10)
@Threads(16)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class RedisHit {
    private static final int KEYS = 20_000;

    @Param({"LETTUCE", "SPRING_UNLOCKED", "JETCACHE", "REDISSON", "SEAWALL"})
    public Contender contender;

    @Param
    public Value value;

    private RedisServer redis;
    private Node<?> node;

    /** One thread's keys. */
    @State(Scope.Thread)
    public static class Reader {
        private Keys keys;

        @org.openjdk.jmh.annotations.Setup
        public void start(ThreadParams thread) {
            keys = Keys.uniform(KEYS, thread.getThreadIndex());
        }
    }

    @org.openjdk.jmh.annotations.Setup
    public void start() {
        redis = RedisServer.start();
        node = contender.start(value.setup(redis.port()).with(Setup.Copies.NONE));
        LongStream.range(0, KEYS).forEach(node::get);
    }

    @Benchmark
    public @Nullable Object read(Reader reader) {
        return node.get(reader.keys.next());
    }

    @TearDown
    public void stop() {
        node.close();
        redis.close();
    }
}
