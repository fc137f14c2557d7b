package io.seawall.internal.hot;

import io.seawall.CacheSettings;
import io.seawall.HotKey;
import io.seawall.admin.SafeText;
import io.seawall.internal.fleet.RegistryWatcher;
import io.seawall.internal.hot.HotSet.Heat;
import io.seawall.internal.support.Environment;
import io.seawall.spi.EntryKey;
import io.seawall.spi.FleetRegistry.Update;
import io.seawall.spi.Previews;
import io.seawall.spi.ReadCounts;
import io.seawall.spi.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A node's knowledge of hot keys, across all of its caches: the one way into this package. */
public final class HotKeys {
    public static final Comparator<HotKey> HOTTEST_FIRST = Comparator.comparing(HotKey::isHot)
            .thenComparingDouble(HotKey::readsPerSecond)
            .reversed()
            .thenComparing(HotKey::key);

    public static final Duration LONGEST_MARK = Duration.ofDays(3650);

    private static final int MANY = 1_000;

    /** A key from a message stays hot this long, which is enough for a read of the registry to confirm it. */
    private static final long UNCONFIRMED_LIFE = Duration.ofSeconds(5).toNanos();

    private final Scheduler scheduler;
    private final ReadCounts readCounts;
    private final RegistryWatcher watcher;
    private final Function<String, CacheSettings> settings;
    private final BiConsumer<EntryKey, Boolean> onChange;
    private final HotKeyListeners listeners;
    private final HotSet hot;
    private final Detector detector;
    private final ReadCounter counter;

    /**
     * @param onChange hears of each key that turns hot or cools; it must neither block nor call back
     * @param onRenewal hears of each key that stays hot, about twice a window, and on one node of the fleet
     */
    public HotKeys(
            ReadCounts readCounts,
            RegistryWatcher watcher,
            Environment environment,
            Function<String, CacheSettings> settings,
            BiConsumer<EntryKey, Boolean> onChange,
            Consumer<EntryKey> onRenewal) {
        this.scheduler = environment.scheduler();
        this.readCounts = readCounts;
        this.watcher = watcher;
        this.settings = settings;
        this.onChange = onChange;
        this.listeners = new HotKeyListeners(environment.scheduler());
        this.hot = new HotSet(environment.scheduler(), this::changed);
        this.detector = new Detector(readCounts, watcher, hot, onRenewal, environment);
        this.counter = new ReadCounter(environment, hot, detector, watcher.fleetSize());
        watcher.addReader(hot::follow);
    }

    public boolean isHot(EntryKey key) {
        return hot.contains(key);
    }

    /** Returns whether so many keys are hot that counting each one's reads closely would slow them all. */
    public boolean areMany() {
        return hot.size() > MANY;
    }

    public int countIn(String cache) {
        return (int) hot.snapshot().keySet().stream()
                .filter(key -> key.cache().equals(cache))
                .count();
    }

    public void count(EntryKey key, int reads, CacheSettings.Hot rules) {
        counter.count(key, reads, rules);
    }

    /** Replaces the keys that are pinned in a cache. */
    public void pin(String cache, Set<EntryKey> keys) {
        hot.pin(cache, keys);
    }

    public void mark(EntryKey key, Duration duration) {
        if (duration.isNegative() || duration.isZero() || duration.compareTo(LONGEST_MARK) > 0) {
            throw new IllegalArgumentException("A mark lasts for more than no time and at most " + LONGEST_MARK.toDays()
                    + " days, not " + duration);
        }
        writeMark(key, duration.toNanos(), "mark ");
    }

    public void unmark(EntryKey key) {
        writeMark(key, 0, "unmark ");
    }

    /**
     * Makes the keys that a Pub/Sub message names hot at once, and returns whether that was all of its news. The next
     * poll then confirms them, so a key that turns hot does not send every node to the store.
     */
    public boolean applyPreview(List<Update> preview) {
        scheduler.execute(() -> preview.forEach(update -> {
            EntryKey key = HotItem.DETECTED.keyOf(update.name());
            long now = scheduler.nanoTime();
            if (key != null
                    && hot.detect(key, now + Math.min(update.life(), UNCONFIRMED_LIFE), HotItem.sumIn(update.body()))) {
                hot.notePublished(key, now + update.life());
            }
        }));
        return !preview.isEmpty()
                && preview.size() < Previews.MOST
                && preview.stream().allMatch(update -> HotItem.DETECTED.keyOf(update.name()) != null);
    }

    public void addListener(Consumer<HotKey> listener) {
        listeners.add(listener);
    }

    /** Returns the most read keys of the chosen caches; by this node's own counts if the store fails. */
    public List<HotKey> top(int limit, Predicate<String> caches) {
        if (limit < 0) {
            throw new IllegalArgumentException("Cannot list " + limit + " keys; ask for zero or more");
        }
        counter.flush();
        List<ReadCounts.Count> sums =
                readCounts.sums().exceptionally(failure -> detector.ownSums()).join();
        Map<EntryKey, Heat> unlisted = hot.snapshot();
        List<HotKey> all = new ArrayList<>();
        // Nodes that differ in their window, as during a deployment, have a sum each.
        Map<EntryKey, Double> rates = new HashMap<>();
        sums.forEach(sum -> rates.merge(sum.key(), sum.reads() * 1e9 / sum.window(), Double::sum));
        rates.forEach((key, rate) -> all.add(describe(key, rate, unlisted.remove(key))));
        unlisted.forEach((key, heat) -> all.add(describe(key, 0, heat)));
        return all.stream()
                .filter(key -> caches.test(key.cache()))
                .sorted(HOTTEST_FIRST)
                .limit(limit)
                .toList();
    }

    private void writeMark(EntryKey key, long life, String verb) {
        RegistryWatcher.await(
                watcher.registry()
                        .write(RegistryWatcher.SECTION, HotItem.marking(key, life), true)
                        .thenCompose(written -> watcher.refreshAtOnce()),
                verb + SafeText.describe(key));
    }

    private void changed(EntryKey key, @Nullable Heat heat) {
        onChange.accept(key, heat != null);
        listeners.tell(() -> {
            long window = settings.apply(key.cache()).hot().window().toNanos();
            return describe(key, heat == null ? 0 : heat.sum() * 1e9 / window, heat);
        });
    }

    private static HotKey describe(EntryKey key, double perSecond, @Nullable Heat heat) {
        return heat == null
                ? new HotKey(key.cache(), key.text(), perSecond, HotKey.Reason.NOT_HOT, null)
                : new HotKey(key.cache(), key.text(), perSecond, heat.reason(), heat.since());
    }
}
