package io.seawall.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lettuce.core.protocol.CommandType;
import io.seawall.internal.support.Futures;
import io.seawall.spi.EntryKey;
import io.seawall.spi.ReadCounts;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The tally in Redis: a hash whose fields are the slots of a table, so it needs no pruning and a report costs three
 * commands whatever its size. A cluster splits the slots over several such tables. A slot holds, big-endian:
 *
 * <pre>
 * at size
 *  0  6  the window, in milliseconds
 *  6  6  the number of the newest bucket: the server's time over a tenth of the window
 * 12  4  rivals' reads since the key was last counted
 * 16 44  eleven buckets, by their number modulo eleven
 * 60     the entry's Redis key
 * </pre>
 */
final class RedisReadCounts implements ReadCounts {
    private static final int SLOTS = 65_536;
    private static final int TABLES_IN_CLUSTER = 4;
    private static final int BUCKETS = 11;
    private static final int BUCKETS_AT = 16;
    private static final int NAME_AT = 60;
    private static final int SLOTS_PER_SCAN = 1_000;

    private final Supplier<Parts> parts;

    /** A count, with its place in the report and in the tables. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Placed(int index, Count count, byte[] name, long hash) {}

    RedisReadCounts(Supplier<Parts> parts) {
        this.parts = parts;
    }

    @Override
    public CompletableFuture<long[]> add(List<Count> counts) {
        int tables = tables();
        Map<Integer, List<Placed>> byTable = new TreeMap<>();
        for (int i = 0; i < counts.size(); i++) {
            byte[] name = parts.get().layout().keyOf(counts.get(i).key());
            long hash = (EntryFormat.crcOf(name) * 0x9E3779B97F4A7C15L) >>> 24;
            byTable.computeIfAbsent((int) (hash >>> Integer.SIZE) % tables, table -> new ArrayList<>())
                    .add(new Placed(i, counts.get(i), name, hash));
        }
        long[] sums = new long[counts.size()];
        List<CompletableFuture<Void>> added = new ArrayList<>();
        byTable.forEach((table, placed) -> added.add(addTo(table, placed, sums)));
        return Futures.all(added).thenApply(done -> sums);
    }

    @Override
    public CompletableFuture<List<Count>> sums() {
        Map<List<Object>, Count> found = new ConcurrentHashMap<>();
        return Futures.all(IntStream.range(0, tables())
                        .mapToObj(table -> scan(parts.get().layout().tallyOf(table), "0", found))
                        .toList())
                .thenApply(done -> List.copyOf(found.values()));
    }

    private CompletableFuture<Void> addTo(int table, List<Placed> placed, long[] sums) {
        byte[] key = parts.get().layout().tallyOf(table);
        long slotMask = SLOTS / tables() - 1L;
        return parts.get()
                .router()
                .send(
                        key,
                        connection -> connection.evaluate(Script.TALLY, key, args -> {
                            args.add(MICROSECONDS.toMillis(connection.clock().serverNow()));
                            for (Placed each : placed) {
                                args.add(each.name)
                                        .add(each.hash & slotMask)
                                        .add((each.hash >>> Short.SIZE) & slotMask);
                                args.add(each.count.reads())
                                        .add(Math.max(1, NANOSECONDS.toMillis(each.count.window())));
                            }
                        }))
                .thenAccept(reply -> {
                    for (int i = 0; i < placed.size(); i++) {
                        sums[placed.get(i).index] = (Long) reply.get(i);
                    }
                });
    }

    private CompletableFuture<Void> scan(byte[] key, String cursor, Map<List<Object>, Count> found) {
        return parts.get()
                .router()
                .send(
                        key,
                        connection -> connection
                                .list(
                                        CommandType.HSCAN,
                                        Connection.args()
                                                .add(key)
                                                .add(cursor)
                                                .add("COUNT")
                                                .add(SLOTS_PER_SCAN))
                                .thenApply(reply -> {
                                    long now = MICROSECONDS.toMillis(
                                            connection.clock().serverNow());
                                    List<?> fields = (List<?>) reply.get(1);
                                    for (int i = 1; i < fields.size(); i += 2) {
                                        Count sum = sumOf((byte[]) fields.get(i), now);
                                        if (sum != null) {
                                            found.put(List.of(sum.key(), sum.window()), sum);
                                        }
                                    }
                                    return new String((byte[]) reply.get(0), US_ASCII);
                                }))
                .thenCompose(
                        next -> next.equals("0") ? CompletableFuture.completedFuture(null) : scan(key, next, found));
    }

    private @Nullable Count sumOf(byte[] slot, long now) {
        if (slot.length <= NAME_AT) {
            return null;
        }
        ByteBuffer fields = ByteBuffer.wrap(slot);
        long window = fields.getLong(0) >>> Short.SIZE;
        long newest = fields.getLong(6) >>> Short.SIZE;
        long span = Math.max(1, window / (BUCKETS - 1));
        long oldest = Math.max(now / span, newest) - BUCKETS + 1;
        double sum = 0;
        for (long bucket = oldest; bucket <= newest; bucket++) {
            long reads =
                    Integer.toUnsignedLong(fields.getInt(BUCKETS_AT + Integer.BYTES * Math.floorMod(bucket, BUCKETS)));
            sum += bucket == oldest ? reads * (1 - (double) (now % span) / span) : (double) reads;
        }
        EntryKey key = sum < 1 ? null : parts.get().layout().parse(Arrays.copyOfRange(slot, NAME_AT, slot.length));
        return key == null ? null : new Count(key, Math.round(sum), MILLISECONDS.toNanos(Math.max(1, window)));
    }

    private int tables() {
        return parts.get().topology().isCluster() ? TABLES_IN_CLUSTER : 1;
    }
}
