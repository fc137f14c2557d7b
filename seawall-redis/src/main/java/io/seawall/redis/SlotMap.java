package io.seawall.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.cluster.SlotHash;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which primary has which keys, at one moment. */
final class SlotMap {

    /** One for each slot of a cluster, or a single one that has every key. */
    private final @Nullable Server[] owners;

    private final List<Server> primaries;
    private final Map<Server, String> tags = new ConcurrentHashMap<>();

    private SlotMap(@Nullable Server[] owners) {
        this.owners = owners;
        this.primaries =
                Arrays.stream(owners).filter(Objects::nonNull).distinct().toList();
    }

    static SlotMap standalone(Server server) {
        return new SlotMap(new Server[] {server});
    }

    /**
     * Reads the reply to {@code CLUSTER SLOTS}.
     *
     * @param servers gives the server at a host and port; an empty host stands for that of the server that replied
     */
    static SlotMap cluster(List<Object> ranges, BiFunction<String, Integer, Server> servers) {
        @Nullable Server[] owners = new Server[SlotHash.SLOT_COUNT];
        for (Object element : ranges) {
            List<?> range = (List<?>) element;
            List<?> primary = (List<?>) range.get(2);
            String host = primary.get(0) instanceof byte[] name ? new String(name, UTF_8) : "";
            Server owner = servers.apply(host, number(primary.get(1)));
            Arrays.fill(owners, number(range.get(0)), number(range.get(1)) + 1, owner);
        }
        return new SlotMap(owners);
    }

    boolean isCluster() {
        return owners.length > 1;
    }

    /** Returns the key's primary, or null if its slot has none. */
    @Nullable
    Server ownerOf(byte[] key) {
        return owners[isCluster() ? SlotHash.getSlot(key) : 0];
    }

    List<Server> primaries() {
        return primaries;
    }

    /** Returns the least number that, as a hash tag, puts a key on this primary. Every node finds the same. */
    String tagOf(Server primary) {
        return tags.computeIfAbsent(
                primary,
                wanted -> IntStream.iterate(0, number -> number + 1)
                        .mapToObj(Integer::toString)
                        .filter(tag -> wanted.equals(ownerOf(tag.getBytes(UTF_8))))
                        .findFirst()
                        .orElseThrow());
    }

    boolean coversEveryKey() {
        return Arrays.stream(owners).allMatch(Objects::nonNull);
    }

    boolean hasSameOwners(SlotMap other) {
        return Arrays.equals(owners, other.owners);
    }

    private static int number(Object reply) {
        return ((Long) reply).intValue();
    }
}
