package io.seawall.redis.internal.entry;

import io.lettuce.core.protocol.CommandType;
import io.seawall.redis.internal.connection.Futures;
import io.seawall.redis.internal.connection.Script;
import io.seawall.redis.internal.format.EntryFormat;
import io.seawall.redis.internal.format.Marker;
import io.seawall.redis.internal.topology.Namespace;
import io.seawall.redis.internal.topology.Partition;
import io.seawall.redis.internal.topology.SlotMap;
import io.seawall.spi.Group;
import io.seawall.spi.KeyFilters;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The markers of groups. A marker is only an exact copy of its group's slot in a {@link ChangeTables change table}: a
 * reader makes it when it is missing, and a change moves it if it is there. So losing one brings no old value back, and
 * a change to a group that nobody reads takes no memory.
 *
 * <p>A tag has one marker. Every read needs its cache's marker, so a cluster has up to 16 of those, and a clear moves all.
 */
public final class Markers {
    /** A cache's marker is kept for at least this long after each read. */
    private static final long CACHE_LIFE = Duration.ofDays(15).toNanos();

    private static final long SPARE_LIFE = Duration.ofMinutes(1).toNanos();

    private final Namespace namespace;
    private final ChangeTables tables;
    private final ReadGatherer reads;

    /** For each partition, the cache's marker that was last asked for. Reads mostly come in runs on one cache. */
    private final AtomicReferenceArray<Place> lastPlaces = new AtomicReferenceArray<>(Partition.COUNT);

    /** Where one of a group's markers is. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Place(Group group, Partition partition, byte[] key) {
        /** There is no limit on the number of scopes and tags, so their markers last only while a value needs them. */
        long lifeFor(long lifeOfValue) {
            return group.name().isEmpty() ? CACHE_LIFE : lifeOfValue;
        }
    }

    /** The markers that one script can keep. */
    private record Batch(Partition partition, long life) {}

    public Markers(Namespace namespace, ChangeTables tables, ReadGatherer reads) {
        this.namespace = namespace;
        this.tables = tables;
        this.reads = reads;
    }

    /** Returns the markers to read for the entry with this Redis key. */
    List<Place> placesOf(List<Group> groups, byte[] entry) {
        SlotMap slots = namespace.topology().slots();
        List<Place> places = new ArrayList<>(groups.size());
        for (Group group : groups) {
            places.add(place(group, group.isTag() ? ofTag(slots, group) : Partition.withClearsNear(slots, entry)));
        }
        return places;
    }

    /** Reads markers, and sees that they outlast a value with this many nanoseconds left; zero if there is no value. */
    CompletableFuture<List<Marker>> read(List<Place> places, long life) {
        return fetch(places).thenCompose(found -> complete(places, found, life));
    }

    CompletableFuture<List<Stored>> fetch(List<Place> places) {
        return reads.read(places.stream().map(Place::key).toList());
    }

    /** Returns the marker in a string, or null if it is missing or would not last as long as it must. */
    static @Nullable Marker usable(Place place, Stored string, long life) {
        Marker marker = Marker.decode(string.bytes(), string.clock());
        return marker != null && marker.lasts() - string.serverNow() >= EntryFormat.micros(place.lifeFor(life))
                ? marker
                : null;
    }

    /** As {@link #read}, for strings that have been read already. */
    CompletableFuture<List<Marker>> complete(List<Place> places, List<Stored> found, long life) {
        List<Marker> markers = new ArrayList<>(places.size());
        List<Place> lacking = new ArrayList<>(0);
        for (int i = 0; i < places.size(); i++) {
            Marker marker = usable(places.get(i), found.get(i), life);
            if (marker != null) {
                markers.add(marker);
            } else {
                lacking.add(places.get(i));
            }
        }
        if (lacking.isEmpty()) {
            return CompletableFuture.completedFuture(markers);
        }
        List<CompletableFuture<List<Marker>>> kept = lacking.stream()
                .collect(Collectors.groupingBy(place -> new Batch(place.partition, place.lifeFor(life))))
                .entrySet()
                .stream()
                .map(batch -> keep(batch.getValue(), batch.getKey().life))
                .toList();
        return Futures.all(kept.stream()).thenApply(all -> {
            kept.forEach(some -> markers.addAll(some.join()));
            return markers;
        });
    }

    /** Records a change to a group, and tells the other nodes. */
    CompletableFuture<Void> move(Group group) {
        SlotMap slots = namespace.topology().slots();
        List<Partition> partitions = group.isTag() ? List.of(ofTag(slots, group)) : Partition.withClears(slots);
        byte[] message = namespace.channel().groupChanged(group);
        if (partitions.size() == 1) {
            return move(place(group, partitions.get(0)), message);
        }
        List<Place> places = partitions.stream().map(each -> place(group, each)).toList();
        // A clear that cannot reach every shard will be sent again, and must not empty the live ones each time.
        return Futures.all(places.stream()
                        .map(place -> slots.ownerOf(place.key))
                        .distinct()
                        .map(server -> namespace.router().reach(server)))
                .thenCompose(reachable -> Futures.all(places.stream().map(place -> move(place, new byte[0]))))
                // Any Pub/Sub message may be lost, so a failure to publish does not fail the change.
                .thenCompose(moved -> namespace
                        .router()
                        .send(
                                places.get(0).key,
                                connection -> connection.list(
                                        CommandType.PUBLISH, namespace.channel().name(), message))
                        .handle((receivers, failure) -> null));
    }

    private CompletableFuture<Void> move(Place place, byte[] message) {
        return tables.run(
                        Script.MOVE_MARKER,
                        place.partition,
                        List.of(place.key),
                        tables.slotOf(place.group),
                        namespace.channel().name(),
                        message)
                .thenAccept(reply -> {});
    }

    /** They get more time than they need, so that few reads have to extend it. */
    private CompletableFuture<List<Marker>> keep(List<Place> places, long life) {
        long span = EntryFormat.micros(life);
        return tables.run(
                        Script.KEEP_MARKERS,
                        places.get(0).partition,
                        places.stream().map(Place::key).toList(),
                        span == 0 ? 0 : span + span / 4 + EntryFormat.micros(SPARE_LIFE),
                        places.stream().map(place -> tables.slotOf(place.group)).toList())
                .thenApply(reply -> reply.values().stream()
                        .skip(2)
                        .map(bytes -> Objects.requireNonNull(Marker.decode((byte[]) bytes, reply.clock())))
                        .toList());
    }

    private Place place(Group group, Partition partition) {
        Place last = lastPlaces.get(partition.index());
        if (last != null && last.group.equals(group)) {
            return last;
        }
        Place place = new Place(group, partition, namespace.layout().markerOf(group, partition.hashTag()));
        if (group.name().isEmpty()) {
            lastPlaces.set(partition.index(), place);
        }
        return place;
    }

    private static Partition ofTag(SlotMap slots, Group tag) {
        return Partition.at(slots, Math.floorMod(KeyFilters.hash(tag.name()), Partition.COUNT));
    }
}
