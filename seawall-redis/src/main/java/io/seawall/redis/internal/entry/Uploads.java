package io.seawall.redis.internal.entry;

import static io.seawall.redis.internal.connection.Script.PART_SIZE;
import static io.seawall.redis.internal.format.EntryFormat.HEADER_SIZE;
import static io.seawall.redis.internal.format.EntryFormat.opaque;

import io.seawall.redis.internal.connection.Script;
import io.seawall.redis.internal.connection.Stored;
import io.seawall.redis.internal.format.EntryFormat;
import io.seawall.redis.internal.topology.Namespace;
import io.seawall.spi.EntryKey;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Writes large values in parts, so that other commands pass between those. The parts gather under a key of their own,
 * which {@code fill} then renames to the entry's. The writer holds the lease meanwhile, so a change that overtakes the
 * value ends it as it would end a slow load.
 */
public final class Uploads {
    private final Namespace namespace;
    private final Downloads downloads;
    private final Lanes lanes;
    private final Map<EntryKey, CompletableFuture<?>> underWay = new ConcurrentHashMap<>();

    public Uploads(Namespace namespace, Downloads downloads, Executor executor) {
        this.namespace = namespace;
        this.downloads = downloads;
        this.lanes = new Lanes(namespace.router(), executor);
    }

    /** @param value from {@link EntryFormat#valueArg} */
    static boolean isLarge(byte[] value) {
        return value.length > PART_SIZE;
    }

    /** Returns what a read of the key must wait for, if it is to find what this node has written. It never fails. */
    @Nullable
    CompletableFuture<?> underWay(EntryKey key) {
        return underWay.isEmpty() ? null : underWay.get(key);
    }

    /**
     * Fills an entry with a large value, and returns the entry as the script's reply shows it.
     *
     * @param leased completes when the token has been given the lease
     */
    CompletableFuture<Stored> fill(EntryKey key, long token, byte[] value, CompletableFuture<?> leased) {
        byte[] entry = namespace.layout().keyOf(key);
        List<byte[]> keys = List.of(entry, namespace.layout().uploadOf(entry, token));
        downloads.noteSize(key.cache(), value.length);
        CompletableFuture<Boolean> ended = new CompletableFuture<>();
        underWay.put(key, ended);
        return leased.thenCompose(granted -> sendParts(keys, token, value, (value.length - 1) / PART_SIZE * PART_SIZE))
                .thenCompose(sent -> namespace
                        .router()
                        .send(
                                entry,
                                connection -> connection.runForEntry(
                                        Script.FILL,
                                        keys,
                                        namespace.channel().scriptArgs(),
                                        Arrays.copyOf(value, HEADER_SIZE))))
                .whenComplete((reply, failure) -> {
                    underWay.remove(key, ended);
                    ended.complete(true);
                });
    }

    /** Sends the part at an offset and those before it. It stops if the lease is lost, and the fill is then refused. */
    private CompletableFuture<Boolean> sendParts(List<byte[]> keys, long token, byte[] value, int from) {
        return lanes.send(keys.get(0), connection -> {
                    byte[] part = Arrays.copyOfRange(value, from, Math.min(from + PART_SIZE, value.length));
                    return connection.run(Script.UPLOAD, keys, opaque(token), value.length, from, part);
                })
                .thenCompose(reply -> from > 0 && (Long) reply.get(1) == 1
                        ? sendParts(keys, token, value, from - PART_SIZE)
                        : CompletableFuture.completedFuture(true));
    }
}
