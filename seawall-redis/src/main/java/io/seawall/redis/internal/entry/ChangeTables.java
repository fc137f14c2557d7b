package io.seawall.redis.internal.entry;

import io.lettuce.core.protocol.CommandType;
import io.seawall.redis.internal.connection.Futures;
import io.seawall.redis.internal.connection.Script;
import io.seawall.redis.internal.connection.ServerClock;
import io.seawall.redis.internal.format.Marker;
import io.seawall.redis.internal.topology.Namespace;
import io.seawall.redis.internal.topology.Partition;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Group;
import io.seawall.spi.KeyFilters;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/**
 * Each {@link Partition}'s fixed table of when things last changed, by their hash. It never expires, so it answers for
 * the entries and markers that Redis has evicted or never had. Things that share a slot only look newer than they are.
 *
 * <p>A table is a string: the byte 1, when it was made, and its slots for keys, then tags, then clears. Each time is seven
 * bytes of microseconds.
 */
public final class ChangeTables {
    private static final int HEADER_SIZE = 8;
    private static final int TIME_SIZE = 7;
    private static final Sizes ALONE = new Sizes(16_384, 4_096, 2_048);
    private static final Sizes IN_CLUSTER = new Sizes(512, 128, 1_024);

    private final Namespace namespace;

    private record Sizes(int keys, int tags, int clears) {}

    public ChangeTables(Namespace namespace) {
        this.namespace = namespace;
    }

    /** Makes the tables if they are missing. Any script would, but a value from before them would not count. */
    public CompletableFuture<Void> open() {
        return run(Script.KEEP_MARKERS, Partition.at(namespace.topology().slots(), 0), List.of(), 0)
                .thenAccept(reply -> {});
    }

    /** Runs a script whose first key is the table, and whose first argument is the table's size. */
    CompletableFuture<Reply> run(Script script, Partition partition, List<byte[]> otherKeys, Object... otherArgs) {
        return runAlone(script, partition, otherKeys, otherArgs).thenCompose(reply -> {
            if ((Long) reply.values.get(1) == 0) {
                return CompletableFuture.completedFuture(reply);
            }
            // The others are probably missing too.
            return Futures.all(Partition.all(namespace.topology().slots()).stream()
                            .filter(other -> !other.equals(partition))
                            .map(other -> runAlone(Script.KEEP_MARKERS, other, List.of(), 0)))
                    .handle((all, failure) -> reply);
        });
    }

    /** A script's reply, and the clock of its server. */
    record Reply(List<Object> values, ServerClock clock) {}

    /** Returns the time in a key's slot, on the node's clock. */
    CompletableFuture<Long> lastChange(EntryKey key, Partition partition) {
        return readSlot(partition, slotOf(key))
                .thenCompose(time -> time.isPresent()
                        ? CompletableFuture.completedFuture(time.getAsLong())
                        : run(Script.KEEP_MARKERS, partition, List.of(), 0)
                                .thenCompose(made -> readSlot(partition, slotOf(key)))
                                .thenApply(OptionalLong::orElseThrow));
    }

    int slotOf(EntryKey key) {
        return Math.floorMod(hashOf(key.cache(), key.text()), sizes().keys);
    }

    int slotOf(Group group) {
        Sizes sizes = sizes();
        long hash = hashOf(group.cache(), group.name());
        return sizes.keys
                + (group.isTag() ? Math.floorMod(hash, sizes.tags) : sizes.tags + Math.floorMod(hash, sizes.clears));
    }

    private CompletableFuture<Reply> runAlone(
            Script script, Partition partition, List<byte[]> otherKeys, Object... otherArgs) {
        List<byte[]> keys = new ArrayList<>(otherKeys);
        keys.add(0, namespace.layout().changeTableOf(partition.hashTag()));
        Sizes sizes = sizes();
        int size = sizes.keys + sizes.tags + (partition.hasClears() ? sizes.clears : 0);
        return namespace
                .router()
                .send(
                        keys.get(0),
                        connection -> connection
                                .run(script, keys, size, Arrays.asList(otherArgs))
                                .thenApply(values -> new Reply(values, connection.clock())));
    }

    private CompletableFuture<OptionalLong> readSlot(Partition partition, int slot) {
        byte[] table = namespace.layout().changeTableOf(partition.hashTag());
        int at = HEADER_SIZE + slot * TIME_SIZE;
        return namespace
                .router()
                .send(
                        table,
                        connection -> connection
                                .string(CommandType.GETRANGE, table, at, at + TIME_SIZE - 1)
                                .thenApply(time -> time.length < TIME_SIZE
                                        ? OptionalLong.empty()
                                        : OptionalLong.of(Marker.onNode(
                                                new BigInteger(1, time).longValue(), connection.clock()))));
    }

    private Sizes sizes() {
        return namespace.topology().isCluster() ? IN_CLUSTER : ALONE;
    }

    private static long hashOf(String cache, String text) {
        return KeyFilters.mix(KeyFilters.hash(cache) + KeyFilters.hash(text));
    }
}
