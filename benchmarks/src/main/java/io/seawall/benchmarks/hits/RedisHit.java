package io.seawall.benchmarks.hits;

import io.seawall.benchmarks.peers.Contender;
import io.seawall.benchmarks.peers.Node;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.ThreadParams;

/** Threads read keys that are all in Redis, and too many for any to be hot. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class RedisHit {
    private static final int KEYS = 20_000;

    @Param({"LETTUCE", "SPRING_UNLOCKED", "JETCACHE", "REDISSON", "SEAWALL"})
    public Contender contender;

    @Param
    public Value value;

    @Param("false")
    public boolean cluster;

    private Servers redis;
    private Node<?> node;

    /** One thread's keys. */
    @State(Scope.Thread)
    public static class Reader {
        private Keys keys;

        @Setup
        public void start(ThreadParams thread) {
            keys = Keys.uniform(KEYS, thread.getThreadIndex());
        }
    }

    @Setup
    public void start() {
        redis = Servers.start(cluster);
        node = contender.start(redis.withoutCopies(value));
        LongStream.range(0, KEYS).parallel().forEach(node::get);
    }

    @Benchmark
    public @Nullable Object read(Reader reader) {
        return node.get(reader.keys.next());
    }

    @TearDown
    public void stop() {
        node.close();
        redis.stop().run();
    }
}
