package io.seawall.redis.internal.entry;

import io.seawall.redis.internal.connection.Futures;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The commands for some reads that go together. Most reads are an entry and then a marker that they share, and they
 * fetch that once. */
final class ReadBatch {
    private final List<CompletableFuture<List<Stored>>> commands = new ArrayList<>(1);
    private final int keysPerCommand;

    /** For each read, where its keys are among those that were sent. */
    private final int[][] positions;

    /** Sends the commands. */
    ReadBatch(
            List<List<byte[]>> keysOfEach,
            int keysPerCommand,
            Function<List<byte[]>, CompletableFuture<List<Stored>>> fetch) {
        this.keysPerCommand = keysPerCommand;
        this.positions = new int[keysOfEach.size()][];
        Map<ByteBuffer, Integer> seen = new HashMap<>();
        List<byte[]> distinct = new ArrayList<>();
        for (int read = 0; read < positions.length; read++) {
            List<byte[]> keys = keysOfEach.get(read);
            positions[read] = new int[keys.size()];
            for (int i = 0; i < keys.size(); i++) {
                Integer earlier = null;
                if (read > 0 && i > 0 && isSame(keysOfEach.get(read - 1), i, keys.get(i))) {
                    earlier = positions[read - 1][i];
                } else if (positions.length > 1 && (i > 0 || keys.size() == 1)) {
                    earlier = seen.putIfAbsent(ByteBuffer.wrap(keys.get(i)), distinct.size());
                }
                positions[read][i] = earlier != null ? earlier : distinct.size();
                if (earlier == null) {
                    distinct.add(keys.get(i));
                }
            }
        }
        for (int from = 0; from < distinct.size(); from += keysPerCommand) {
            commands.add(fetch.apply(distinct.subList(from, Math.min(from + keysPerCommand, distinct.size()))));
        }
    }

    /** Returns one read's strings. It fails only if a command for one of its own keys does. */
    CompletableFuture<List<Stored>> replyTo(int read) {
        CompletableFuture<?> needed = commands.size() == 1
                ? commands.get(0)
                : Futures.all(Arrays.stream(positions[read]).mapToObj(this::commandFor));
        return needed.thenApply(done -> {
            List<Stored> found = new ArrayList<>(positions[read].length);
            for (int position : positions[read]) {
                found.add(commandFor(position).join().get(position % keysPerCommand));
            }
            return found;
        });
    }

    private static boolean isSame(List<byte[]> keys, int index, byte[] key) {
        return index < keys.size() && Arrays.equals(keys.get(index), key);
    }

    private CompletableFuture<List<Stored>> commandFor(int position) {
        return commands.get(position / keysPerCommand);
    }
}
