package io.seawall.internal.preheat;

import io.seawall.CodecException;
import io.seawall.admin.SafeText;
import io.seawall.internal.key.KeyMapper;
import io.seawall.internal.policy.Policies;
import io.seawall.internal.preheat.BatchWarmer.Item;
import io.seawall.internal.support.Environment;
import io.seawall.internal.support.SerialExecutor;
import io.seawall.internal.support.ThrottledLog;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Scheduler;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a cache's pinned keys in the store whether or not anyone reads them. Every node checks a value when its reload
 * is due, and the lease lets one of them reload it.
 */
public final class PinnedKeys {
    private static final long SOONEST_RETRY = Duration.ofMillis(20).toNanos();
    private static final long LATEST_RETRY = Duration.ofSeconds(1).toNanos();

    /** A key that keeps failing is tried less and less often, down to 1/32 of the rate. */
    private static final int MAX_DOUBLINGS = 5;

    /** Finds values that disappeared without a message, such as evicted ones. */
    private static final long LONGEST_PAUSE = Duration.ofMinutes(1).toNanos();

    private final String cache;
    private final Policies policies;
    private final Environment environment;

    private final ThrottledLog log;
    private final SerialExecutor events = new SerialExecutor();

    /** Each pinned key, with the text that it was pinned by. */
    private volatile Map<EntryKey, String> pinned = Map.of();

    private final Map<EntryKey, Long> dueAt = new LinkedHashMap<>();
    private final Map<EntryKey, Integer> failuresInARow = new HashMap<>();
    private volatile @Nullable Preheater<?, ?> preheater;
    private CompletableFuture<?> round = CompletableFuture.completedFuture(true);
    private Scheduler.@Nullable Timer timer;
    private long timerAt = Long.MAX_VALUE;

    public PinnedKeys(String cache, Policies policies, Environment environment) {
        this.cache = cache;
        this.policies = policies;
        this.environment = environment;
        this.log = new ThrottledLog(environment::now);
    }

    /** Gives the pins a loader, unless they have one. Until then they are hot, and nothing loads them. */
    public void loadWith(Preheater<?, ?> loaders) {
        events.execute(() -> {
            if (preheater == null) {
                preheater = loaders;
                warmDue();
            }
        });
    }

    public boolean hasLoader() {
        return preheater != null;
    }

    /** Loads keys with the pins' loader, without pinning them, and returns the reason for each failure. */
    public CompletableFuture<Map<String, String>> preheatOnce(List<String> texts) {
        return Objects.requireNonNull(preheater).failuresOf(texts);
    }

    /** Returns a future that completes when every pinned key has been tried, or at once if there is no loader. */
    public CompletableFuture<Void> tried() {
        CompletableFuture<Void> tried = new CompletableFuture<>();
        events.execute(() -> round.whenComplete((earlier, failure) -> events.execute(() -> {
            warmDue();
            round.whenComplete((items, failed) -> tried.complete(null));
        })));
        return tried;
    }

    /** Returns each key with its text. A text that is not a valid key of this cache is logged and left out. */
    public <K> Map<EntryKey, String> parse(Collection<String> texts, KeyMapper<K> keys) {
        Map<EntryKey, String> wanted = new LinkedHashMap<>();
        for (String text : texts) {
            try {
                wanted.put(keys.entryOf(keys.format().parse(text)), text);
            } catch (CodecException invalid) {
                log.warn(() -> "Cache " + SafeText.quote(cache) + " cannot pin a key. " + invalid.getMessage(), null);
            }
        }
        return wanted;
    }

    /** Replaces the pinned keys with what {@link #parse} gave. */
    public void replace(Map<EntryKey, String> wanted) {
        events.execute(() -> {
            pinned = wanted;
            failuresInARow.keySet().retainAll(wanted.keySet());
            dueAt.keySet().retainAll(wanted.keySet());
            wanted.keySet().forEach(key -> dueAt.putIfAbsent(key, environment.now()));
            warmBy(environment.now());
        });
    }

    public boolean contains(EntryKey key) {
        return pinned.containsKey(key);
    }

    public void changed(EntryKey key) {
        if (contains(key)) {
            events.execute(() -> checkSoon(key));
        }
    }

    /** Schedules a check of every pinned key. */
    public void allChanged() {
        events.execute(() -> pinned.keySet().forEach(this::checkSoon));
    }

    private void checkSoon(EntryKey key) {
        long soon = environment.now() + retryPause();
        dueAt.computeIfPresent(key, (same, due) -> Math.min(due, soon));
        warmBy(soon);
    }

    private void warmDue() {
        Preheater<?, ?> loaders = preheater;
        if (loaders == null || !round.isDone() || environment.lifecycle().isClosed()) {
            return;
        }
        long now = environment.now();
        List<EntryKey> due = dueAt.keySet().stream()
                .filter(key -> dueAt.getOrDefault(key, now) <= now)
                .toList();
        if (due.isEmpty()) {
            dueAt.values().stream().min(Long::compare).ifPresent(this::warmBy);
            return;
        }
        // One moment for all keys, so that they are read in full batches.
        long nextSweep = now + LONGEST_PAUSE - Math.floorMod(now, LONGEST_PAUSE);
        due.forEach(key -> dueAt.put(key, nextSweep));
        CompletableFuture<? extends List<? extends Item<?>>> warmed =
                loaders.inBackground(due.stream().map(pinned::get).toList());
        round = warmed;
        warmed.whenComplete((items, failure) -> events.execute(() -> {
            if (items != null) {
                items.forEach(this::note);
            }
            // Values are due at scattered times; a pause gathers them into batches.
            warmBy(environment.now() + retryPause() / 2);
        }));
    }

    private void note(Item<?> item) {
        Throwable failure = item.failure;
        if (failure != null && !environment.lifecycle().isClosed()) {
            log.warn(() -> "Pinned " + SafeText.describe(item.id.entry()) + " could not be loaded", failure);
        }
        EntryKey key = item.id.entry();
        if (!dueAt.containsKey(key)) {
            return;
        }
        long pause = retryPause();
        if (failure != null && item.seen) {
            pause <<= Math.min(failuresInARow.merge(key, 1, Integer::sum) - 1, MAX_DOUBLINGS);
        } else {
            failuresInARow.remove(key);
        }
        dueAt.merge(key, Math.max(item.dueAt, environment.now() + pause), Math::min);
    }

    private void warmBy(long time) {
        if (time >= timerAt || dueAt.isEmpty()) {
            return;
        }
        if (timer != null) {
            timer.cancel();
        }
        timerAt = time;
        timer = environment
                .scheduler()
                .schedule(
                        () -> events.execute(() -> {
                            timerAt = Long.MAX_VALUE;
                            warmDue();
                        }),
                        Math.max(0, time - environment.now()));
    }

    private long retryPause() {
        return Math.max(
                SOONEST_RETRY, Math.min(LATEST_RETRY, policies.settings().ttl().toNanos() / 8));
    }
}
