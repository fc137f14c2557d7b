package io.seawall.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.seawall.SeawallException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Removes every key that matches a pattern, a page at a time from each primary. A cursor means something only on the
 * connection that gave it, and a slot that moves takes keys behind the scan, so either makes it start again.
 */
final class Sweep {

    private static final int MAX_ATTEMPTS = 3;
    private static final int PAGE_SIZE = 1_000;
    private static final Duration TIME_TO_RECONNECT = Duration.ofMillis(250);
    private static final String START = "0";

    private final Client client;
    private final Topology topology;
    private final Router router;
    private final byte[] pattern;

    Sweep(Client client, Topology topology, Router router, byte[] pattern) {
        this.client = client;
        this.topology = topology;
        this.router = router;
        this.pattern = pattern;
    }

    CompletableFuture<Void> run() {
        return CompletableFuture.completedFuture(1).thenCompose(this::attempt);
    }

    private CompletableFuture<Void> attempt(int number) {
        return router.inTime(topology.refresh()).thenCompose(this::sweepAll).thenCompose(undisturbed -> {
            if (undisturbed) {
                return CompletableFuture.completedFuture(null);
            }
            if (number == MAX_ATTEMPTS) {
                throw new SeawallException("A clear was left unfinished: Redis's connections or slots kept changing");
            }
            return client.pause(TIME_TO_RECONNECT).thenCompose(paused -> attempt(number + 1));
        });
    }

    /** Returns whether the connections and the slots stayed the same throughout. */
    private CompletableFuture<Boolean> sweepAll(SlotMap slots) {
        if (!slots.coversEveryKey()) {
            throw new SeawallException("Some of the Redis cluster's slots have no node, so a clear would miss keys");
        }
        List<CompletableFuture<Boolean>> sweeps = slots.primaries().stream()
                .map(primary -> router.inTime(primary.connection().copy()).thenCompose(this::sweep))
                .toList();
        return Futures.all(sweeps)
                .thenCompose(ended -> router.inTime(topology.refresh()))
                .thenApply(
                        after -> after.hasSameOwners(slots) && sweeps.stream().allMatch(CompletableFuture::join));
    }

    /** Returns whether the connection lasted to the end. */
    private CompletableFuture<Boolean> sweep(Connection connection) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        sweepFrom(START, connection, done);
        return done.thenApply(finished -> true)
                .exceptionallyCompose(failure -> connection.isOpen()
                        ? CompletableFuture.failedFuture(failure)
                        : CompletableFuture.completedFuture(false));
    }

    private void sweepFrom(String cursor, Connection connection, CompletableFuture<Void> done) {
        CompletableFuture.completedFuture(cursor)
                .thenCompose(at -> router.inTime(connection.list(CommandType.SCAN, scanArgs(at))))
                .thenCompose(page ->
                        unlink((List<?>) page.get(1)).thenApply(gone -> new String((byte[]) page.get(0), US_ASCII)))
                .whenComplete((next, failure) -> {
                    if (failure != null) {
                        done.completeExceptionally(failure);
                    } else if (next.equals(START)) {
                        done.complete(null);
                    } else {
                        sweepFrom(next, connection, done);
                    }
                });
    }

    private CommandArgs<byte[], byte[]> scanArgs(String cursor) {
        return Connection.args()
                .add(cursor)
                .add("MATCH")
                .add(pattern)
                .add("COUNT")
                .add(PAGE_SIZE);
    }

    private CompletableFuture<Void> unlink(List<?> page) {
        List<byte[]> keys = page.stream().map(byte[].class::cast).toList();
        // A cluster refuses a command whose keys lie in different slots.
        List<List<byte[]>> batches = topology.isCluster() || keys.isEmpty()
                ? keys.stream().map(List::of).toList()
                : List.of(keys);
        return Futures.all(batches.stream()
                .map(batch -> router.send(
                        batch.get(0),
                        connection -> connection.list(
                                CommandType.UNLINK, Connection.args().addKeys(batch))))
                .toList());
    }
}
