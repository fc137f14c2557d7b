package io.seawall.internal.hot;

import io.seawall.HotKey.Reason;
import io.seawall.internal.fleet.RegistryChanges;
import io.seawall.internal.fleet.StoreClock;
import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import io.seawall.spi.FleetRegistry.Item;
import io.seawall.spi.FleetRegistry.Section;
import io.seawall.spi.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The keys that this node takes to be hot: those detected, those marked and those pinned. */
final class HotSet {
    /** Beyond this many, further keys stay quiet until others cool. */
    static final int MAX_DETECTED = 12_000;

    /** Expiries closer together than this are handled in one pass. */
    private static final long SHORTEST_PAUSE = Duration.ofMillis(100).toNanos();

    /** Why a key is hot, since when, and the sum that last showed it hot; zero if none has. */
    record Heat(Reason reason, Instant since, long sum) {}

    /** Hears of each key that turns hot, or that cools, with null. It is called under this set's lock. */
    interface Transitions {
        void changed(EntryKey key, @Nullable Heat heat);
    }

    private record Span(Instant since, long until, long sum) {}

    private final Scheduler scheduler;
    private final Transitions transitions;
    private final Map<EntryKey, Heat> hot = new ConcurrentHashMap<>();

    private final Map<EntryKey, Span> detected = new HashMap<>();
    private final Map<EntryKey, Long> publishedUntil = new HashMap<>();
    private final Map<EntryKey, Span> marked = new HashMap<>();
    private final Map<String, Set<EntryKey>> pinned = new HashMap<>();
    private boolean anchored;
    private StoreClock clock;
    private Scheduler.@Nullable Timer timer;
    private long timerAt = Long.MAX_VALUE;

    HotSet(Scheduler scheduler, Transitions transitions) {
        this.scheduler = scheduler;
        this.transitions = transitions;
        this.clock = new StoreClock(Instant.now(), scheduler.nanoTime());
    }

    boolean contains(EntryKey key) {
        return hot.containsKey(key);
    }

    int size() {
        return hot.size();
    }

    Map<EntryKey, Heat> snapshot() {
        return new HashMap<>(hot);
    }

    synchronized boolean isDetected(EntryKey key) {
        return detected.containsKey(key);
    }

    /** Returns until when the fleet registry is known to list the key as hot. */
    synchronized long publishedUntil(EntryKey key) {
        return publishedUntil.getOrDefault(key, Entry.NEVER);
    }

    synchronized void notePublished(EntryKey key, long until) {
        publishedUntil.put(key, until);
    }

    /** Makes a key hot on this node until then, and returns whether there was room for it. */
    synchronized boolean detect(EntryKey key, long until, long sum) {
        if (detected.size() >= MAX_DETECTED && !detected.containsKey(key)) {
            return false;
        }
        extend(key, new Span(clock.instantAt(scheduler.nanoTime()), until, sum));
        review(key);
        reviewBy(until);
        return true;
    }

    synchronized void pin(String cache, Set<EntryKey> keys) {
        Set<EntryKey> before = pinned.getOrDefault(cache, Set.of());
        pinned.put(cache, keys);
        before.forEach(this::review);
        keys.forEach(this::review);
    }

    /** Returns the detected keys of a cache that the fleet registry lists for less long than this. */
    synchronized List<EntryKey> expiringBefore(String cache, long time) {
        return detected.keySet().stream()
                .filter(key -> key.cache().equals(cache) && publishedUntil(key) < time)
                .toList();
    }

    /** Returns the sum that last showed a key hot, if the fleet registry lists it until that time; or else zero. */
    synchronized long sumIfPublishedUntil(EntryKey key, long time) {
        Span span = detected.get(key);
        return span != null && publishedUntil(key) >= time ? span.sum : 0;
    }

    /** Takes over the registry's marks. It only adds detected keys, so a Redis that restarts cools nothing. */
    synchronized void follow(RegistryChanges changes) {
        Section section = changes.section();
        clock = StoreClock.of(section);
        if (changes.covers(HotItem.ANCHOR)) {
            noteAnchor(section.items().containsKey(HotItem.ANCHOR));
        }
        Set<String> names = changes.names();
        List<EntryKey> touched = new ArrayList<>();
        if (names == null) {
            marked.clear();
            publishedUntil.clear();
            section.items().forEach((name, item) -> adopt(name, item, touched));
            reviewAll();
        } else {
            // Reviewed at the end, so that a key that loses its mark as it is detected does not cool in between.
            names.forEach(name -> adopt(name, section.items().get(name), touched));
            touched.forEach(this::review);
        }
    }

    private void noteAnchor(boolean hasAnchor) {
        if (anchored && !hasAnchor && !marked.isEmpty()) {
            System.getLogger("io.seawall")
                    .log(
                            System.Logger.Level.WARNING,
                            "Redis has lost the marks of " + marked.size() + " hot keys. Mark them again. If Redis was"
                                    + " not flushed or restarted, set its maxmemory-policy to volatile-lru");
        }
        anchored = hasAnchor;
    }

    private void adopt(String name, @Nullable Item item, List<EntryKey> touched) {
        Span span = item == null
                ? null
                : new Span(item.since(), clock.nodeTimeAt(item.until()), HotItem.sumIn(item.body()));
        EntryKey found = HotItem.DETECTED.keyOf(name);
        EntryKey key = found != null ? found : HotItem.MARKED.keyOf(name);
        if (key == null) {
            return;
        }
        if (span == null) {
            (found != null ? publishedUntil : marked).remove(key);
        } else {
            if (found != null) {
                extend(key, span);
                publishedUntil.put(key, span.until);
            } else {
                marked.put(key, span);
            }
            reviewBy(span.until);
        }
        touched.add(key);
    }

    private void extend(EntryKey key, Span span) {
        detected.merge(key, span, (old, fresh) -> new Span(old.since, Math.max(old.until, fresh.until), fresh.sum));
    }

    private synchronized void reviewAll() {
        long now = scheduler.nanoTime();
        detected.values().removeIf(span -> span.until <= now);
        marked.values().removeIf(span -> span.until <= now);
        publishedUntil.keySet().retainAll(detected.keySet());
        Set<EntryKey> keys = new HashSet<>(hot.keySet());
        List.of(detected, marked).forEach(source -> keys.addAll(source.keySet()));
        keys.forEach(this::review);
        timerAt = Long.MAX_VALUE;
        Stream.concat(detected.values().stream(), marked.values().stream())
                .mapToLong(Span::until)
                .min()
                .ifPresent(until -> reviewBy(Math.max(until, now + SHORTEST_PAUSE)));
    }

    private void reviewBy(long time) {
        if (time < timerAt) {
            if (timer != null) {
                timer.cancel();
            }
            timerAt = time;
            timer = scheduler.schedule(this::reviewAll, time - scheduler.nanoTime());
        }
    }

    private void review(EntryKey key) {
        Heat before = hot.get(key);
        Span span = marked.getOrDefault(key, detected.get(key));
        boolean isPinned = pinned.getOrDefault(key.cache(), Set.of()).contains(key);
        if (span == null && !isPinned) {
            if (hot.remove(key) != null) {
                transitions.changed(key, null);
            }
            return;
        }
        Reason reason = isPinned ? Reason.PINNED : marked.containsKey(key) ? Reason.MARKED : Reason.DETECTED;
        Instant began = span != null ? span.since : clock.instantAt(scheduler.nanoTime());
        Heat heat = new Heat(reason, before != null ? before.since : began, span != null ? span.sum : 0);
        hot.put(key, heat);
        if (before == null) {
            transitions.changed(key, heat);
        }
    }
}
