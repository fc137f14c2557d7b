package io.seawall.redis.internal.entry;

import static io.seawall.redis.internal.format.EntryFormat.opaque;

import io.lettuce.core.protocol.CommandType;
import io.seawall.redis.internal.connection.Connection;
import io.seawall.redis.internal.connection.Script;
import io.seawall.redis.internal.format.EntryFormat;
import io.seawall.redis.internal.format.Marker;
import io.seawall.redis.internal.topology.Namespace;
import io.seawall.redis.internal.topology.Router;
import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Group;
import io.seawall.spi.Lease;
import io.seawall.spi.Lifetime;
import io.seawall.spi.Payload;
import io.seawall.spi.StoredValue;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads entries and runs their leases. It checks each value in a reply against the {@link Markers} of its groups. */
public final class Entries {
    private final Namespace namespace;
    private final Router router;
    private final ReadGatherer reads;
    private final Markers markers;

    /** An entry's Redis key, and the markers that its value is checked against whatever its tags. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Address(byte[] key, List<Markers.Place> places) {
        List<byte[]> allKeys() {
            return places.size() == 1
                    ? List.of(key, places.get(0).key())
                    : Stream.concat(Stream.of(key), places.stream().map(Markers.Place::key))
                            .toList();
        }
    }

    public Entries(Namespace namespace, ReadGatherer reads, Markers markers) {
        this.namespace = namespace;
        this.router = namespace.router();
        this.reads = reads;
        this.markers = markers;
    }

    public CompletableFuture<Entry> read(EntryKey key) {
        Address address = addressOf(key);
        return checked(address, reads.read(address.allKeys()));
    }

    public List<CompletableFuture<Entry>> readAll(List<EntryKey> keys) {
        List<Address> addresses = keys.stream().map(this::addressOf).toList();
        List<CompletableFuture<List<Stored>>> replies =
                reads.readAll(addresses.stream().map(Address::allKeys).toList());
        return IntStream.range(0, keys.size())
                .mapToObj(i -> checked(addresses.get(i), replies.get(i)))
                .toList();
    }

    public CompletableFuture<Entry> peek(EntryKey key) {
        Address address = addressOf(key);
        CompletableFuture<Stored> header = router.send(
                address.key,
                connection -> connection
                        .string(CommandType.GETRANGE, address.key, 0, EntryFormat.HEADER_SIZE - 1)
                        .thenApply(bytes -> new Stored(
                                bytes,
                                false,
                                connection.clock(),
                                connection.clock().serverNow())));
        CompletableFuture<List<Stored>> around = markers.fetch(address.places);
        return header.thenCompose(found -> found.asEntry().value() != null && EntryFormat.isTagged(bytesOf(found))
                ? read(key)
                : around.thenCompose(known -> check(address, found, known)));
    }

    public CompletableFuture<Entry> acquire(EntryKey key, long token, long seenId, Lease replaced) {
        Address address = addressOf(key);
        CompletableFuture<Stored> reply = router.send(
                address.key,
                connection -> run(
                        connection,
                        Script.ACQUIRE,
                        address.key,
                        opaque(token),
                        opaque(seenId),
                        replaced.state().name(),
                        opaque(replaced.token())),
                // A lease granted after its caller gave up would hold up the whole fleet just as Redis returns.
                connection -> release(connection, address.key, token, Lease.Release.UNUSED));
        if (seenId != 0) {
            return checkedAlongside(address, reply);
        }
        // The usual miss: there is no value, so no marker matters.
        return reply.thenCompose(found -> {
            Entry entry = found.asEntry();
            return entry.value() == null ? CompletableFuture.completedFuture(entry) : checkedAlongside(address, reply);
        });
    }

    public CompletableFuture<Boolean> renew(EntryKey key, long token) {
        byte[] name = namespace.layout().keyOf(key);
        return router.send(name, connection -> connection.run(Script.RENEW, name, opaque(token)))
                .thenApply(reply -> (Long) reply.get(1) == 1);
    }

    public CompletableFuture<Entry> fill(EntryKey key, long token, Payload payload, Lifetime lifetime) {
        Address address = addressOf(key);
        byte[] value = EntryFormat.valueArg(token, payload, lifetime);
        return checkedAlongside(
                address,
                router.send(
                        address.key,
                        connection -> run(
                                connection,
                                Script.FILL,
                                address.key,
                                namespace.channel().scriptArgs(),
                                value)));
    }

    public CompletableFuture<Void> release(EntryKey key, long token, Lease.Release reason) {
        byte[] name = namespace.layout().keyOf(key);
        return router.send(name, connection -> release(connection, name, token, reason));
    }

    private CompletableFuture<Void> release(Connection connection, byte[] key, long token, Lease.Release reason) {
        return connection
                .run(Script.RELEASE, key, namespace.channel().scriptArgs(), opaque(token), reason.name())
                .thenAccept(reply -> {});
    }

    private Address addressOf(EntryKey key) {
        byte[] name = namespace.layout().keyOf(key);
        return new Address(name, markers.placesOf(Group.around(key), name));
    }

    /** Takes the reply to a read of {@link Address#allKeys}. */
    private CompletableFuture<Entry> checked(Address address, CompletableFuture<List<Stored>> reply) {
        return reply.thenCompose(found -> check(address, found.get(0), found.subList(1, found.size())));
    }

    private CompletableFuture<Entry> checkedAlongside(Address address, CompletableFuture<Stored> reply) {
        CompletableFuture<List<Stored>> around = markers.fetch(address.places);
        return reply.thenCompose(found -> around.thenCompose(known -> check(address, found, known)));
    }

    /** @param around what was found at the address's places */
    private CompletableFuture<Entry> check(Address address, Stored found, List<Stored> around) {
        Entry entry = found.asEntry();
        StoredValue value = entry.value();
        if (value == null) {
            // The cache's marker is made all the same, since a load counts only if it begins after the change tables.
            return markers.complete(address.places.subList(0, 1), around, 0).thenApply(made -> entry);
        }
        long life = Math.max(0, value.keepUntil() - found.clock().nodeNow());
        Marker only = around.size() == 1 ? Markers.usable(address.places.get(0), around.get(0), life) : null;
        if (only != null) {
            // The usual hit, which should cost no more than it must.
            return checkTags(address, apply(entry, found, List.of(only)), found, life);
        }
        return markers.complete(address.places, around, life)
                .thenCompose(known -> checkTags(address, apply(entry, found, known), found, life));
    }

    /** Only a value that has tags, and is not ended already, costs another round trip. */
    private CompletableFuture<Entry> checkTags(Address address, Entry entry, Stored found, long life) {
        StoredValue value = Objects.requireNonNull(entry.value());
        if (value.gen() == StoredValue.ENDED
                || value.payload() == null
                || value.payload().tags().isEmpty()) {
            return CompletableFuture.completedFuture(entry);
        }
        return markers.read(markers.placesOf(Group.ofTags(value.payload().tags()), address.key), life)
                .thenApply(ofTags -> apply(entry, found, ofTags));
    }

    private static Entry apply(Entry entry, Stored found, List<Marker> markers) {
        StoredValue value = entry.value();
        for (int i = 0; value != null && i < markers.size(); i++) {
            if (markers.get(i).ends(bytesOf(found), found.clock())) {
                long unknown = EntryFormat.isDated(bytesOf(found)) ? 0 : Marker.LONGEST_LOAD.toNanos();
                return new Entry(
                        entry.gen(),
                        entry.changedAt(),
                        entry.settledAt(),
                        value.ended(value.storedAt() - unknown),
                        entry.lease());
            }
        }
        return entry;
    }

    private static byte[] bytesOf(Stored entry) {
        return Objects.requireNonNull(entry.bytes());
    }

    private static CompletableFuture<Stored> run(Connection connection, Script script, byte[] key, Object... args) {
        return connection
                .run(script, key, args)
                .thenApply(reply ->
                        new Stored((byte[]) reply.get(1), reply.size() > 2, connection.clock(), (Long) reply.get(0)));
    }
}
