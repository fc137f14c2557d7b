package io.seawall.internal.journal;

import io.seawall.spi.EntryKey;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** The changes that the store acknowledged recently, which a restart or a failover could undo. Not thread-safe. */
final class RecentChanges {
    private static final long SPAN = Duration.ofSeconds(30).toNanos();
    private static final int MAX_KEYS = 100_000;

    private final Map<EntryKey, Acknowledged> keys = new LinkedHashMap<>();

    /** Caches that were cleared, or that had more changes than are kept, with the time of the last. */
    private final Map<String, Acknowledged> caches = new HashMap<>();

    private record Acknowledged(long time, long settle) {
        Acknowledged plus(Acknowledged other) {
            return new Acknowledged(Math.max(time, other.time), Math.max(settle, other.settle));
        }
    }

    void changed(EntryKey key, long settle, long now) {
        keys.remove(key);
        keys.put(key, new Acknowledged(now, settle));
        forgetOld(now);
    }

    void cleared(String cache, long settle, long now) {
        caches.merge(cache, new Acknowledged(now, settle), Acknowledged::plus);
    }

    boolean concerns(EntryKey key) {
        return keys.containsKey(key) || caches.containsKey(key.cache());
    }

    void replay(long now, BiConsumer<EntryKey, Long> invalidate, BiConsumer<String, Long> clear) {
        forgetOld(now);
        keys.forEach((key, change) -> invalidate.accept(key, change.settle));
        // Last, so that a clear replaces the invalidations of its cache's keys.
        caches.forEach((cache, change) -> clear.accept(cache, change.settle));
    }

    void forgetOld(long now) {
        for (Iterator<Map.Entry<EntryKey, Acknowledged>> oldest =
                        keys.entrySet().iterator();
                oldest.hasNext(); ) {
            Map.Entry<EntryKey, Acknowledged> change = oldest.next();
            if (now - change.getValue().time <= SPAN && keys.size() <= MAX_KEYS) {
                break;
            }
            caches.merge(change.getKey().cache(), change.getValue(), Acknowledged::plus);
            oldest.remove();
        }
        caches.values().removeIf(change -> now - change.time > SPAN);
    }
}
