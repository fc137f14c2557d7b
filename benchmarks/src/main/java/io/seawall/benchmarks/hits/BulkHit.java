package io.seawall.benchmarks.hits;

import io.seawall.benchmarks.peers.Contender;
import io.seawall.benchmarks.peers.Node;
import io.seawall.benchmarks.peers.RecipeNode;
import io.seawall.benchmarks.peers.SeawallNode;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One thread reads 100 keys at a time, all in Redis and none in a local tier. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class BulkHit {
    private static final int KEYS = 20_000;
    private static final int AT_ONCE = 100;

    @Param({"LETTUCE", "SEAWALL"})
    public Contender contender;

    @Param("STRING")
    public Value value;

    @Param("false")
    public boolean cluster;

    private final List<Long> keys = LongStream.range(0, KEYS).boxed().toList();
    private int next;
    private Servers redis;
    private Node<?> node;
    private Function<List<Long>, Object> getAll;

    @Setup
    public void start() {
        redis = Servers.start(cluster);
        node = contender.start(redis.withoutCopies(value));
        getAll = node instanceof SeawallNode<?> seawall ? seawall.cache()::getAll : ((RecipeNode<?>) node)::getAll;
        keys.parallelStream().forEach(node::get);
    }

    @Benchmark
    public Object read() {
        next = (next + AT_ONCE) % KEYS;
        return getAll.apply(keys.subList(next, next + AT_ONCE));
    }

    @TearDown
    public void stop() {
        node.close();
        redis.stop().run();
    }
}
