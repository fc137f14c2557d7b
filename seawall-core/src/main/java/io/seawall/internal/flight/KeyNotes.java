package io.seawall.internal.flight;

import io.seawall.spi.EntryKey;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** What a cache's flights have learnt of keys that were in trouble, kept for the flights that come after. */
final class KeyNotes {
    private static final int MAX_KEYS = 1_024;

    private record SeenLease(long token, long since) {}

    private final Map<String, SeenLease> leases = new LinkedHashMap<>();
    private final Set<String> personal = new LinkedHashSet<>();

    /** Returns when this node first saw another node hold the key's lease with this token. */
    synchronized long firstSeen(EntryKey key, long token, long now) {
        SeenLease seen = leases.remove(key.text());
        if (seen == null || seen.token != token) {
            seen = new SeenLease(token, now);
        }
        leases.put(key.text(), seen);
        trim(leases.keySet());
        return seen.since;
    }

    /** Returns whether the key's last load gave a value for its own caller alone. */
    synchronized boolean isPersonal(EntryKey key) {
        return personal.contains(key.text());
    }

    synchronized void setPersonal(EntryKey key, boolean now) {
        personal.remove(key.text());
        if (now) {
            personal.add(key.text());
            trim(personal);
        }
    }

    private static void trim(Set<String> oldestFirst) {
        if (oldestFirst.size() > MAX_KEYS) {
            oldestFirst.remove(oldestFirst.iterator().next());
        }
    }
}
