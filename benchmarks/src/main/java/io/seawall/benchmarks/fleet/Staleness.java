package io.seawall.benchmarks.fleet;

import io.seawall.benchmarks.peers.Contender;
import io.seawall.benchmarks.peers.Node;
import io.seawall.benchmarks.peers.Setup;
import io.seawall.benchmarks.report.Table;
import io.seawall.testing.FaultProxy;
import io.seawall.testing.ProxiedConnection;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** How long an old value outlives a change. */
public final class Staleness {
    private static final long KEY = 1;
    private static final Duration TTL = Duration.ofSeconds(10);
    private static final int CHANGES = 3_000;

    private Staleness() {}

    /** A change that lands in the middle of a load. */
    public static Table race(List<Contender> contenders) {
        Table table = new Table(
                "A change in the middle of a 500 ms load", "Contender", "Old value stored", "The writer took, ms");
        for (Contender contender : contenders) {
            try (Fleet fleet = Fleet.of(contender)) {
                fleet.database.setDelay(Duration.ofMillis(500));
                CompletableFuture<?> load =
                        CompletableFuture.runAsync(() -> fleet.nodes.get(0).get(KEY), task -> new Thread(task).start());
                while (fleet.database.loads() == 0 && !load.isDone()) {
                    SlowDatabase.pause(Duration.ofMillis(1));
                }
                int version = fleet.database.commit();
                long start = System.nanoTime();
                fleet.nodes.get(1).invalidate(KEY);
                Duration writerTook = Duration.ofNanos(System.nanoTime() - start);
                load.join();
                SlowDatabase.pause(Duration.ofMillis(100));
                table.add(
                        contender.label(),
                        fleet.versionOn(fleet.nodes.get(2), KEY) < version ? "yes" : "no",
                        writerTook);
            }
        }
        return table;
    }

    /** A change whose message reaches another node's copy, is lost, or meets a closed subscription. */
    public static Table messages(List<Contender> contenders) {
        Table table = new Table(
                "How long another node serves its copy after a change, in ms; TTL 10 s",
                "Contender",
                "Message arrives: p50",
                "p99",
                "Message lost",
                "Connection closed");
        for (Contender contender : contenders) {
            Histogram lags = new Histogram(3);
            try (Fleet fleet = pair(contender, null)) {
                for (int change = -CHANGES; change < CHANGES; change++) {
                    long lag = lagOfOneChange(fleet, Duration.ZERO).toNanos();
                    if (change >= 0) {
                        lags.recordValue(lag);
                    }
                }
            }
            table.add(
                    contender.label(),
                    Duration.ofNanos(lags.getValueAtPercentile(50)),
                    Duration.ofNanos(lags.getValueAtPercentile(99)),
                    lagUnderFault(contender, subscription -> subscription.swallow(FaultProxy.Direction.BOTH)),
                    lagUnderFault(contender, ProxiedConnection::cut));
        }
        return table;
    }

    private static Fleet pair(Contender contender, @Nullable Duration proxyDelay) {
        return new Fleet(
                contender,
                2,
                new SlowDatabase(Duration.ZERO, 100),
                proxyDelay,
                setup -> setup.withTtl(TTL).with(Setup.Copies.ALL));
    }

    private static Duration lagUnderFault(Contender contender, Consumer<ProxiedConnection> fault) {
        try (Fleet fleet = pair(contender, Duration.ZERO)) {
            cacheOnReader(fleet);
            FaultProxy proxy = Objects.requireNonNull(fleet.proxy);
            proxy.subscriptions().forEach(fault);
            if (contender == Contender.SEAWALL) {
                // Its pushes come on the reader's command connection, which was opened after the writer's.
                fault.accept(proxy.commandConnections().get(1));
            }
            return lagOfOneChange(fleet, Duration.ofMillis(1));
        }
    }

    private static void cacheOnReader(Fleet fleet) {
        fleet.nodes.get(1).get(KEY);
        SlowDatabase.pause(Duration.ofNanos(300_000));
        fleet.nodes.get(1).get(KEY);
    }

    /** Returns the time from the start of an invalidation to the start of the first read that gets the new value. */
    @SuppressWarnings("ThreadPriorityCheck") // On two cores, a reader that spins would delay the message itself.
    private static Duration lagOfOneChange(Fleet fleet, Duration betweenReads) {
        Node<String> reader = fleet.nodes.get(1);
        cacheOnReader(fleet);
        int version = fleet.database.commit();
        long changedAt = System.nanoTime();
        fleet.nodes.get(0).invalidate(KEY);
        while (true) {
            Duration lag = Duration.ofNanos(System.nanoTime() - changedAt);
            if (fleet.versionOn(reader, KEY) >= version || lag.compareTo(TTL.multipliedBy(2)) > 0) {
                return lag;
            }
            SlowDatabase.pause(betweenReads);
            Thread.yield();
        }
    }
}
