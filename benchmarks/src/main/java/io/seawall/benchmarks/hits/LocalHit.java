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
import org.openjdk.jmh.infra.ThreadParams;

/** Threads read 10,000 keys by Zipf's law, all of them in the local tier, with a real Redis behind it. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class LocalHit {
    private static final int KEYS = 10_000;

    @Param({"CAFFEINE", "BY_HAND", "JETCACHE", "REDISSON", "SEAWALL"})
    public Contender contender;

    @Param
    public Value value;

    private RedisServer redis;
    private Node<?> node;

    /** One thread's keys. All threads favour the same ones. */
    @State(Scope.Thread)
    public static class Reader {
        private Keys keys;

        /** Here, since JMH keeps this object off other threads' cache lines. */
        private int turn;

        @org.openjdk.jmh.annotations.Setup
        public void start(ThreadParams thread) {
            keys = Keys.zipf(KEYS, 1L + thread.getThreadIndex());
        }
    }

    @org.openjdk.jmh.annotations.Setup
    public void start() {
        redis = RedisServer.start();
        node = contender.start(value.setup(redis.port()).with(Setup.Copies.ALL));
        for (long key = 0; key < KEYS; key++) {
            node.get(key);
        }
    }

    @Benchmark
    public @Nullable Object read(Reader reader) {
        return node.get(reader.keys.at(reader.turn++));
    }

    @TearDown
    public void stop() {
        node.close();
        redis.close();
    }
}
