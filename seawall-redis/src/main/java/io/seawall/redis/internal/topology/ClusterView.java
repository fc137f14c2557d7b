package io.seawall.redis.internal.topology;

import static java.lang.Integer.parseInt;

import io.lettuce.core.cluster.SlotHash;
import io.seawall.SeawallException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One server's reply to {@code CLUSTER NODES}. Only that tells which of its slots are on the move, and where to. */
final class ClusterView {
    private static final Pattern ADDRESS = Pattern.compile("([^@]*):(\\d+)@\\d+(?:,([^,]*).*)?");
    private static final Pattern MOVE = Pattern.compile("\\[(\\d+)-([<>])-(\\w+)]");
    private static final int FIRST_SLOT_FIELD = 8;

    record Address(String host, int port) {}

    private record Member(String ip, String hostname, int port) {}

    private final Map<String, Member> members = new HashMap<>();
    private final @Nullable String[] owners = new String[SlotHash.SLOT_COUNT];
    private final Map<Integer, String> leaving = new HashMap<>();
    private final BitSet arriving = new BitSet();
    private String self = "";
    private String epoch = "";

    ClusterView(String reply) {
        reply.lines().map(line -> List.of(line.split(" "))).forEach(this::readMember);
    }

    /** Returns whether the server has kept its epoch, which it cannot if a slot left it and came back. */
    boolean hasSameEpoch(ClusterView earlier) {
        return epoch.equals(earlier.epoch);
    }

    /**
     * Returns the other servers that keys of these slots have gone to, each with its slots.
     *
     * @param sourcesSwept whether the servers that slots are arriving from need no visit
     * @param knownAs the host by which this server is reached; if that is its hostname, the others get theirs
     */
    Map<Address, BitSet> elsewhere(BitSet slots, boolean sourcesSwept, String knownAs) {
        boolean byName =
                member(self).hostname.equals(knownAs) && !member(self).ip.equals(knownAs);
        Map<Address, BitSet> found = new HashMap<>();
        slots.stream().filter(slot -> !(sourcesSwept && arriving.get(slot))).forEach(slot -> {
            String id = leaving.getOrDefault(slot, owners[slot]);
            if (!self.equals(id)) {
                Member other = member(id);
                Address address = new Address(byName ? other.hostname : other.ip, other.port);
                found.computeIfAbsent(address, first -> new BitSet()).set(slot);
            }
        });
        return found;
    }

    private Member member(@Nullable String id) {
        Member member = members.get(id);
        if (member == null) {
            throw new SeawallException("Some of the Redis cluster's slots have no node, so a clear would miss keys");
        }
        return member;
    }

    private void readMember(List<String> fields) {
        String id = fields.get(0);
        Matcher address = ADDRESS.matcher(fields.get(1));
        if (address.matches()) {
            String ip = address.group(1);
            String hostname = address.group(3) == null || address.group(3).isEmpty() ? ip : address.group(3);
            members.put(id, new Member(ip, hostname, parseInt(address.group(2))));
        }
        if (fields.get(2).contains("myself")) {
            self = id;
            epoch = fields.get(6);
        }
        fields.subList(FIRST_SLOT_FIELD, fields.size()).forEach(slots -> readSlots(id, slots));
    }

    private void readSlots(String id, String slots) {
        Matcher move = MOVE.matcher(slots);
        if (!move.matches()) {
            String[] ends = slots.split("-", 2);
            Arrays.fill(owners, parseInt(ends[0]), parseInt(ends[ends.length - 1]) + 1, id);
        } else if (move.group(2).equals(">")) {
            leaving.put(parseInt(move.group(1)), move.group(3));
        } else {
            arriving.set(parseInt(move.group(1)));
        }
    }
}
