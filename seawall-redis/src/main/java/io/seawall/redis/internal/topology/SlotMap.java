package io.seawall.redis.internal.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.SlotHash;
import io.seawall.redis.internal.connection.RedisUris;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which primary has which keys, at one moment. */
public final class SlotMap {
    /** One for each slot of a cluster, or a single one that has every key. */
    private final @Nullable Server[] owners;

    private final List<Server> primaries;
    private final List<RedisURI> members;
    private final Map<Server, String> tags = new ConcurrentHashMap<>();

    private SlotMap(@Nullable Server[] owners, List<RedisURI> members) {
        this.members = members;
        this.owners = owners;
        this.primaries =
                Arrays.stream(owners).filter(Objects::nonNull).distinct().toList();
    }

    static SlotMap standalone(Server server) {
        return new SlotMap(new Server[] {server}, List.of());
    }

    /**
     * Reads the reply to {@code CLUSTER SLOTS}.
     *
     * @param asked the server that replied, whose credentials serve for all
     */
    static SlotMap cluster(List<Object> ranges, RedisURI asked, Function<RedisURI, Server> servers) {
        @Nullable Server[] owners = new Server[SlotHash.SLOT_COUNT];
        Map<String, RedisURI> members = new LinkedHashMap<>();
        for (Object element : ranges) {
            List<?> range = (List<?>) element;
            List<RedisURI> shard = range.subList(2, range.size()).stream()
                    .map(member -> uriOf((List<?>) member, asked))
                    .toList();
            shard.forEach(uri -> members.putIfAbsent(RedisUris.nameOf(uri), uri));
            Arrays.fill(owners, number(range.get(0)), number(range.get(1)) + 1, servers.apply(shard.get(0)));
        }
        return new SlotMap(owners, List.copyOf(members.values()));
    }

    public boolean isCluster() {
        return owners.length > 1;
    }

    /** Returns the key's primary, or null if its slot has none. */
    public @Nullable Server ownerOf(byte[] key) {
        return owners[isCluster() ? SlotHash.getSlot(key) : 0];
    }

    @Nullable
    Server ownerOf(int slot) {
        return owners[isCluster() ? slot : 0];
    }

    public List<Server> primaries() {
        return primaries;
    }

    /** Returns a cluster's primaries and Redis replicas. */
    List<RedisURI> members() {
        return members;
    }

    /** Returns the least number that, as a hash tag, puts a key on this primary. Every node finds the same. */
    public String tagOf(Server primary) {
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

    public boolean hasSameOwners(SlotMap other) {
        return Arrays.equals(owners, other.owners);
    }

    private static RedisURI uriOf(List<?> member, RedisURI asked) {
        String host = member.get(0) instanceof byte[] name ? new String(name, UTF_8) : "";
        return RedisUris.at(asked, host, number(member.get(1)));
    }

    private static int number(Object reply) {
        return ((Long) reply).intValue();
    }
}
