package io.seawall.redis.internal.format;

import io.seawall.spi.EntryKey;
import io.seawall.spi.FleetRegistry.Update;
import io.seawall.spi.Group;
import io.seawall.spi.Previews;
import io.seawall.spi.StoreListener;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * A namespace's Pub/Sub messages, as one store sends and receives them. A message is a letter for its kind, eight bytes
 * that name its sender, and a subject. That is an entry's Redis key; for a group, the Redis key that an entry with
 * its cache and name would have; for the fleet registry, its preview as JSON.
 */
public final class PubSubChannel {
    private static final byte CHANGED = 'C';
    private static final byte LEASE_ENDED = 'L';
    private static final byte GROUP_CHANGED = 'X';
    private static final byte REGISTRY_CHANGED = 'B';
    private static final int KEY_AT = 1 + Long.BYTES;

    private final KeyLayout layout;
    private final byte[] name;
    private final byte[] fleetName;
    private final byte[] sender;

    public PubSubChannel(KeyLayout layout, int database, long sender) {
        this.layout = layout;
        this.name = layout.channel(database);
        this.fleetName = layout.fleetChannel(database);
        this.sender = EntryFormat.opaque(sender);
    }

    public byte[] name() {
        return name;
    }

    /** Returns the second channel, which repeats the messages that concern every node. */
    public byte[] fleetName() {
        return fleetName;
    }

    /** Returns where a change to a group is published. A node that tracks hears of a tag only if it watches that. */
    public List<byte[]> namesFor(Group group) {
        return group.isTag() ? List.of(name) : List.of(name, fleetName);
    }

    /** Returns the two arguments that come first for a script that publishes a change to an entry. */
    public List<byte[]> scriptArgs() {
        return List.of(name, sender);
    }

    public byte[] registryChanged(List<Update> preview) {
        return message(REGISTRY_CHANGED, Previews.encode(preview));
    }

    public byte[] groupChanged(Group group) {
        return message(GROUP_CHANGED, layout.keyOf(new EntryKey(group.cache(), group.name())));
    }

    /** Has nodes of release 0.1.0 drop the copies that they made of cleared entries. It has no sender, and others ignore it. */
    public byte[] swept(Group group) {
        byte[] message = groupChanged(group);
        Arrays.fill(message, 1, KEY_AT, (byte) 0);
        return message;
    }

    /** Passes a message on, unless it is damaged or this store's own. */
    public void deliver(byte[] message, StoreListener listener) {
        if (message.length < KEY_AT || Arrays.equals(message, 1, KEY_AT, sender, 0, sender.length)) {
            return;
        }
        if (message[0] == GROUP_CHANGED && ByteBuffer.wrap(message).getLong(1) == 0) {
            return;
        }
        byte[] subject = Arrays.copyOfRange(message, KEY_AT, message.length);
        if (message[0] == REGISTRY_CHANGED) {
            listener.registryChanged(Previews.decode(subject));
            return;
        }
        EntryKey key = layout.parse(subject);
        if (key == null || (key.cache().isEmpty() && message[0] != GROUP_CHANGED)) {
            return;
        }
        switch (message[0]) {
            case CHANGED -> listener.changed(key);
            case LEASE_ENDED -> listener.leaseEnded(key);
            case GROUP_CHANGED -> listener.groupChanged(new Group(key.cache(), key.text()));
            default -> {}
        }
    }

    private byte[] message(byte kind, byte[] subject) {
        return ByteBuffer.allocate(KEY_AT + subject.length)
                .put(kind)
                .put(sender)
                .put(subject)
                .array();
    }
}
