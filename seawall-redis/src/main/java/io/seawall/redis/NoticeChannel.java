package io.seawall.redis;

import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.seawall.spi.EntryKey;
import io.seawall.spi.FleetRegistry;
import io.seawall.spi.FleetRegistry.Update;
import io.seawall.spi.StoreListener;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.json.JsonMapper;

/**
 * A namespace's notices, as one store sends and hears them. A notice is a letter for its kind, eight bytes that name
 * its sender, and a Redis key; for a cleared cache, that of the empty text; for the board, its preview as JSON instead.
 */
final class NoticeChannel {

    private static final byte CHANGED = 'C';
    private static final byte LEASE_ENDED = 'L';
    private static final byte CLEARED = 'X';
    private static final byte BOARD_CHANGED = 'B';
    private static final int KEY_AT = 1 + Long.BYTES;

    private final KeyLayout layout;
    private final byte[] name;
    private final byte[] sender;
    private final ObjectMapper json = JsonMapper.shared();

    NoticeChannel(KeyLayout layout, int database, long sender) {
        this.layout = layout;
        this.name = layout.channel(database);
        this.sender = EntryFormat.opaque(sender);
    }

    byte[] name() {
        return name;
    }

    /** Adds the two arguments that come first for a script that sends notices. */
    CommandArgs<byte[], byte[]> address(CommandArgs<byte[], byte[]> args) {
        return args.add(name).add(sender);
    }

    byte[] registryChanged(List<Update> preview) {
        return notice(BOARD_CHANGED, json.writeValueAsBytes(preview));
    }

    /** Tells the other nodes that a cache was cleared. Like any notice it may be lost, so the future never fails. */
    CompletableFuture<Void> announceCleared(Router router, String cache) {
        byte[] key = layout.keyOf(new EntryKey(cache, ""));
        byte[] notice = notice(CLEARED, key);
        return router.send(
                        key,
                        connection -> connection.list(
                                CommandType.PUBLISH, Connection.args().add(name).add(notice)))
                .handle((receivers, failure) -> null);
    }

    /** Passes a notice on, unless it is damaged or this store's own. */
    void deliver(byte[] notice, StoreListener listener) {
        if (notice.length < KEY_AT || Arrays.equals(notice, 1, KEY_AT, sender, 0, sender.length)) {
            return;
        }
        if (notice[0] == BOARD_CHANGED) {
            listener.registryChanged(headlinesIn(notice));
            return;
        }
        EntryKey key = layout.parse(Arrays.copyOfRange(notice, KEY_AT, notice.length));
        if (key == null) {
            return;
        }
        switch (notice[0]) {
            case CHANGED -> listener.changed(key);
            case LEASE_ENDED -> listener.leaseEnded(key);
            case CLEARED -> listener.cleared(key.cache());
            default -> {}
        }
    }

    private byte[] notice(byte kind, byte[] subject) {
        return ByteBuffer.allocate(KEY_AT + subject.length)
                .put(kind)
                .put(sender)
                .put(subject)
                .array();
    }

    private List<Update> headlinesIn(byte[] notice) {
        try {
            return FleetRegistry.previewOf(
                    List.of(json.readValue(notice, KEY_AT, notice.length - KEY_AT, Update[].class)));
        } catch (RuntimeException damaged) {
            // The board itself is read all the same.
            return List.of();
        }
    }
}
