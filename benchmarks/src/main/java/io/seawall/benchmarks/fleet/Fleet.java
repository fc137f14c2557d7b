package io.seawall.benchmarks.fleet;

import io.seawall.benchmarks.peers.Contender;
import io.seawall.benchmarks.peers.Node;
import io.seawall.benchmarks.peers.Setup;
import io.seawall.testing.FaultProxy;
import io.seawall.testing.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One contender's nodes, on a Redis of their own, warmed up and with their counts at zero. */
final class Fleet implements AutoCloseable {
    static final int USUAL_SIZE = 4;

    private static final int WARM_UP_KEYS = 1_000;

    final RedisServer redis = RedisServer.start();
    final SlowDatabase database;
    final List<Node<String>> nodes = new ArrayList<>();
    final @Nullable FaultProxy proxy;

    private final AtomicInteger turn = new AtomicInteger();
    private long commandsBefore;

    /** Starts nodes that reach Redis directly, or through a proxy that adds this to each round trip. */
    Fleet(
            Contender contender,
            int size,
            SlowDatabase database,
            @Nullable Duration proxyDelay,
            UnaryOperator<Setup<String>> adjust) {
        this.database = database;
        this.proxy = proxyDelay == null ? null : FaultProxy.to(redis.port(), proxyDelay);
        Setup<String> setup = adjust.apply(Setup.of(
                proxy == null ? redis.port() : proxy.port(),
                String.class,
                key -> key < 0 ? "warm" : database.apply(key)));
        for (int node = 0; node < size; node++) {
            nodes.add(contender.start(setup));
        }
        warmUp(proxyDelay == null || proxyDelay.isZero() ? WARM_UP_KEYS : WARM_UP_KEYS / 20);
    }

    static Fleet of(Contender contender) {
        return of(contender, setup -> setup);
    }

    static Fleet of(Contender contender, UnaryOperator<Setup<String>> adjust) {
        return new Fleet(contender, USUAL_SIZE, SlowDatabase.usual(), null, adjust);
    }

    /** Returns the nodes in turn, as a load balancer would. */
    Node<String> next() {
        return nodes.get(Math.floorMod(turn.getAndIncrement(), nodes.size()));
    }

    int versionOn(Node<String> node, long key) {
        return SlowDatabase.versionOf(Objects.requireNonNull(node.get(key)));
    }

    void resetCounts() {
        database.resetCounts();
        commandsBefore = redis.commandCount();
    }

    long commands() {
        return redis.commandCount() - commandsBefore;
    }

    /** Lets callers loose on one key at the same moment, and returns when each got its value. */
    long[] stampede(int callers, long key) {
        Phaser start = new Phaser(callers + 1);
        List<CompletableFuture<Long>> ended = IntStream.range(0, callers)
                .mapToObj(caller -> CompletableFuture.supplyAsync(
                                () -> {
                                    Node<String> node = next();
                                    start.arriveAndAwaitAdvance();
                                    node.get(key);
                                    long end = System.nanoTime();
                                    // A thread that ends takes time from those that have yet to get their value.
                                    start.arriveAndAwaitAdvance();
                                    return end;
                                },
                                task -> new Thread(task).start())
                        .whenComplete((end, failure) -> {
                            if (failure != null) {
                                start.forceTermination();
                            }
                        }))
                .toList();
        while (start.getArrivedParties() < callers) {
            SlowDatabase.pause(Duration.ofMillis(1));
        }
        resetCounts();
        start.arriveAndDeregister();
        return ended.stream()
                .mapToLong(end -> end.orTimeout(2, TimeUnit.MINUTES).join())
                .toArray();
    }

    @Override
    public void close() {
        nodes.parallelStream().forEach(Node::close);
        if (proxy != null) {
            proxy.close();
        }
        redis.close();
    }

    /** Runs the miss, hit and invalidation paths on keys that no scenario uses. */
    private void warmUp(int keys) {
        for (int round = 0; round < keys; round++) {
            // Few keys, since JetCache's refresh goes on reloading each key that it has seen.
            long key = -1L - round % 2;
            next().get(key);
            next().get(key);
            next().invalidate(key);
        }
        System.gc();
        resetCounts();
    }
}
