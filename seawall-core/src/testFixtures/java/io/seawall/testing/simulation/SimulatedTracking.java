package io.seawall.testing.simulation;

import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Group;
import io.seawall.spi.Payload;
import io.seawall.spi.StoreListener;
import io.seawall.spi.Tracker;
import io.seawall.spi.Watch;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Client tracking on one connection, at both of its ends: the keys that the server tracks, and the node's watches. */
final class SimulatedTracking {
    private final Link link;
    private final Link.Connection connection;
    private final Consumer<Consumer<StoreListener>> node;
    /** Entries' keys and groups. */
    private final Set<Object> tracked = new HashSet<>();

    private final Tracker<Object> tracker;
    private final Flaw flaw;

    /** A safeguard that a test takes away. */
    enum Flaw {
        NONE,
        /** The heartbeat is answered on the way, as by a proxy. */
        HEARTBEAT_OVERTAKES_PUSHES,
        /** A value's markers are not watched. */
        ONLY_ENTRIES,
        /** Watches go on from one connection to the next. */
        OUTLASTS_CONNECTION
    }

    SimulatedTracking(Host host, Link link, Flaw flaw, Consumer<Consumer<StoreListener>> node) {
        this.link = link;
        this.connection = link.connection();
        this.flaw = flaw;
        this.node = node;
        this.tracker = new Tracker<>(host, () -> {
            CompletableFuture<Boolean> answer = CompletableFuture.completedFuture(true);
            return flaw == Flaw.HEARTBEAT_OVERTAKES_PUSHES ? answer : link.send(() -> answer);
        });
    }

    /** Sends a read, and has the server track its entry and its value's groups. */
    CompletableFuture<Entry> read(EntryKey key, Supplier<CompletableFuture<Entry>> command) {
        return link.send(() -> command.get().thenApply(entry -> {
                    tracked.addAll(keysOf(key, entry));
                    return entry;
                }))
                .thenApply(entry -> entry.watchedBy(keysOf(key, entry).stream()
                        .map(tracker::watch)
                        .reduce(Watch::both)
                        .orElseThrow()));
    }

    /** The server has written an entry or a marker. */
    void written(Object key) {
        if (tracked.remove(key)) {
            link.push(connection, () -> {
                tracker.touch(key);
                if (key instanceof EntryKey entry) {
                    node.accept(listener -> listener.touched(entry));
                } else if (key instanceof Group group && group.isTag()) {
                    node.accept(listener -> listener.groupChanged(group));
                }
            });
        }
    }

    /** The node has found that the connection is lost. */
    void close() {
        if (flaw != Flaw.OUTLASTS_CONNECTION) {
            tracker.close();
        }
    }

    private List<Object> keysOf(EntryKey key, Entry entry) {
        List<Object> keys = new ArrayList<>(List.of(key));
        Payload payload = entry.value() == null ? null : entry.value().payload();
        if (entry.currentValue() != null && flaw != Flaw.ONLY_ENTRIES) {
            keys.addAll(Group.around(key));
            keys.addAll(payload == null || payload.tags().isEmpty() ? List.of() : Group.ofTags(payload.tags()));
        }
        return keys;
    }
}
