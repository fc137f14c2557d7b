package io.seawall.redis.internal.topology;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.lettuce.core.protocol.CommandType;
import io.seawall.SeawallException;
import io.seawall.redis.internal.connection.Connection;
import io.seawall.redis.internal.connection.Futures;
import io.seawall.redis.internal.connection.Scan;
import io.seawall.redis.internal.format.PubSubChannel;
import io.seawall.spi.EntryKey;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Removes every entry of a cache, a page at a time from each primary. A cursor means something only on the
 * connection that gave it, so losing that makes it start again.
 *
 * <p>A slot that moves takes keys from ahead of one scan to behind another. So each server is asked after its scan where
 * keys of its slots have gone, and those servers are scanned after it.
 */
public final class Sweep {
    private static final int MAX_ATTEMPTS = 3;
    private static final int MAX_HOPS = 4;
    private static final int PAGE_SIZE = 1_000;
    private static final Duration TIME_TO_RECONNECT = Duration.ofMillis(250);

    private final Namespace namespace;
    private final Topology topology;
    private final Router router;
    private final byte[] pattern;

    private Sweep(Namespace namespace, String cache) {
        this.namespace = namespace;
        this.topology = namespace.topology();
        this.router = namespace.router();
        this.pattern = namespace.layout().patternOf(cache);
    }

    /** Removes a cache's entries, and then tells the other nodes. */
    public static CompletableFuture<Void> clear(Namespace namespace, String cache) {
        byte[] key = namespace.layout().keyOf(new EntryKey(cache, ""));
        PubSubChannel channel = namespace.channel();
        Router.Request<List<Object>> publish =
                connection -> connection.list(CommandType.PUBLISH, channel.name(), channel.cleared(key));
        return CompletableFuture.completedFuture(1)
                .thenCompose(new Sweep(namespace, cache)::attempt)
                // Any Pub/Sub message may be lost, so a failure to publish does not fail the clear.
                .thenCompose(swept -> namespace.router().send(key, publish).handle((receivers, failure) -> null));
    }

    private CompletableFuture<Void> attempt(int number) {
        return router.inTime(topology.refresh()).thenCompose(this::sweepAll).thenCompose(undisturbed -> {
            if (undisturbed) {
                return CompletableFuture.completedFuture(null);
            }
            if (number == MAX_ATTEMPTS) {
                throw new SeawallException("A clear was left unfinished: Redis's connections or slots kept changing");
            }
            CompletableFuture<Void> pause = namespace.client().within(TIME_TO_RECONNECT, new CompletableFuture<>());
            return pause.exceptionally(over -> null).thenCompose(paused -> attempt(number + 1));
        });
    }

    /** Returns whether no key can have been missed. */
    private CompletableFuture<Boolean> sweepAll(SlotMap slots) {
        if (!slots.coversEveryKey()) {
            throw new SeawallException("Some of the Redis cluster's slots have no node, so a clear would miss keys");
        }
        if (slots.isCluster()) {
            // A clear that cannot finish will be sent again, and must not empty the live shards each time.
            return Futures.all(slots.primaries().stream().map(this::connectionTo))
                    .thenCompose(reachable -> allTrue(
                            slots.primaries().stream().map(primary -> sweepSlots(primary, slots.slotsOf(primary), 0))));
        }
        return connectionTo(slots.primaries().get(0))
                .thenCompose(
                        connection -> whileOpen(connection, scan(connection).thenApply(done -> true)))
                .thenApply(lasted -> lasted && topology.slots().hasSameOwners(slots));
    }

    private CompletableFuture<Boolean> sweepSlots(Server server, BitSet slots, int hops) {
        if (hops > MAX_HOPS) {
            return CompletableFuture.completedFuture(false);
        }
        return connectionTo(server)
                .thenCompose(connection -> whileOpen(
                        connection,
                        viewOn(connection)
                                .thenCompose(before -> scan(connection)
                                        .thenCompose(done -> viewOn(connection))
                                        .thenCompose(after -> after.hasSameEpoch(before)
                                                ? follow(server, after, slots, hops)
                                                : CompletableFuture.completedFuture(false)))));
    }

    private CompletableFuture<Boolean> follow(Server from, ClusterView view, BitSet slots, int hops) {
        return allTrue(view.elsewhere(slots, hops > 0, from.uri().getHost()).entrySet().stream()
                .map(gone -> topology.serverAt(
                                from, gone.getKey().host(), gone.getKey().port())
                        .thenCompose(next -> sweepSlots(next, gone.getValue(), hops + 1))));
    }

    private CompletableFuture<Connection> connectionTo(Server server) {
        return router.inTime(server.connection().copy());
    }

    private CompletableFuture<ClusterView> viewOn(Connection connection) {
        return router.inTime(connection.string(CommandType.CLUSTER, "NODES"))
                .thenApply(reply -> new ClusterView(new String(reply, US_ASCII)));
    }

    private static CompletableFuture<Boolean> allTrue(Stream<CompletableFuture<Boolean>> sweeps) {
        List<CompletableFuture<Boolean>> started = sweeps.toList();
        return Futures.all(started.stream()).thenApply(ended -> started.stream().allMatch(CompletableFuture::join));
    }

    /** Turns a failure that came with the loss of the connection into false. */
    private static CompletableFuture<Boolean> whileOpen(Connection connection, CompletableFuture<Boolean> sweep) {
        return sweep.exceptionallyCompose(
                failure -> connection.isOpen() ? sweep : CompletableFuture.completedFuture(false));
    }

    private CompletableFuture<Void> scan(Connection connection) {
        return Scan.run(
                cursor -> router.inTime(connection.list(CommandType.SCAN, cursor, "MATCH", pattern, "COUNT", PAGE_SIZE))
                        .thenCompose(page -> unlink(Scan.elementsOf(page)).thenApply(gone -> page)));
    }

    private CompletableFuture<Void> unlink(List<byte[]> keys) {
        // A cluster refuses a command whose keys lie in different slots.
        List<List<byte[]>> batches = topology.isCluster() || keys.isEmpty()
                ? keys.stream().map(List::of).toList()
                : List.of(keys);
        return Futures.all(batches.stream()
                .map(batch -> router.send(batch.get(0), connection -> connection.list(CommandType.UNLINK, batch))));
    }
}
