package io.seawall.internal.hot;

import io.seawall.CacheSettings;
import io.seawall.internal.fleet.RegistryWatcher;
import io.seawall.internal.support.Environment;
import io.seawall.internal.support.Futures;
import io.seawall.internal.support.SlidingCounts;
import io.seawall.internal.support.ThrottledLog;
import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import io.seawall.spi.FleetRegistry;
import io.seawall.spi.FleetRegistry.Update;
import io.seawall.spi.ReadCounts;
import io.seawall.spi.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Adds this node's reads to the fleet's sums, and publishes the keys whose sums show that they are hot. */
final class Detector {
    /** The fleet's sum lacks what nodes have yet to report, so it need not quite reach the threshold. */
    private static final double HEATS_AT = 0.85;

    private static final double COOLS_BELOW = 0.5;

    /** An item lasts this many windows and is renewed while it has one left, so a key cools after a whole window. */
    private static final double ITEM_LIFE = 1.5;

    /** An item with less than this left could expire on other nodes before they poll, so its renewal is announced. */
    private static final long TOO_LATE_FOR_POLLS = Duration.ofSeconds(2).toNanos();

    private static final int KEYS_PER_COMMAND = 500;
    private static final int OWN_SLOTS = 4_096;

    private final ReadCounts readCounts;
    private final FleetRegistry registry;
    private final HotSet hot;
    private final Environment environment;
    private final Scheduler scheduler;
    private final ThrottledLog log;

    /** This node's own sums. They find a key without a round trip, and keep it hot while the store is down. */
    private final SlidingCounts own = new SlidingCounts(OWN_SLOTS);

    Detector(ReadCounts readCounts, FleetRegistry registry, HotSet hot, Environment environment) {
        this.readCounts = readCounts;
        this.registry = registry;
        this.hot = hot;
        this.environment = environment;
        this.scheduler = environment.scheduler();
        this.log = new ThrottledLog(scheduler::nanoTime);
    }

    /** Makes a key hot here at once if this node's reads alone are enough. Reporting them then tells the others. */
    boolean detectsByOwnCount(EntryKey key, long unreported, CacheSettings.Hot settings) {
        long sum = ownSum(key, settings) + unreported;
        return sum >= settings.threshold()
                && hot.detect(key, scheduler.nanoTime() + settings.window().toNanos(), sum);
    }

    void report(List<KeyReads> all) {
        List<KeyReads> sample = Sampling.shrink(all, environment.random());
        for (int from = 0; from < sample.size(); from += KEYS_PER_COMMAND) {
            send(sample.subList(from, Math.min(sample.size(), from + KEYS_PER_COMMAND)));
        }
    }

    private void send(List<KeyReads> sample) {
        List<ReadCounts.Count> counts = sample.stream().map(KeyReads::toCount).toList();
        long now = scheduler.nanoTime();
        long[] ownSums = counts.stream().mapToLong(count -> own.add(count, now)).toArray();
        readCounts
                .add(counts)
                .whenCompleteAsync(
                        (sums, failure) -> {
                            if (failure != null) {
                                warn(failure);
                            }
                            findHotKeys(sample, failure == null ? sums : ownSums);
                        },
                        scheduler);
    }

    long ownSum(EntryKey key, CacheSettings.Hot settings) {
        return own.sum(key, settings.window().toNanos(), scheduler.nanoTime());
    }

    List<ReadCounts.Count> ownSums() {
        return own.sums(scheduler.nanoTime());
    }

    private void findHotKeys(List<KeyReads> reported, long[] sums) {
        long now = scheduler.nanoTime();
        List<KeyReads> hotOnes = new ArrayList<>();
        boolean announce = false;
        boolean anyDue = false;
        for (int i = 0; i < sums.length; i++) {
            KeyReads reads = reported.get(i);
            double share = (double) sums[i] / reads.settings().threshold();
            if (share >= COOLS_BELOW
                    && (share >= HEATS_AT || hot.isDetected(reads.key()))
                    && hot.detect(reads.key(), now + reads.window(), sums[i])) {
                long publishedUntil = hot.publishedUntil(reads.key());
                announce |= publishedUntil < now + TOO_LATE_FOR_POLLS;
                anyDue |= publishedUntil < now + reads.window();
                // New ones first, so that the Pub/Sub message includes them.
                hotOnes.add(
                        publishedUntil <= now ? 0 : hotOnes.size(),
                        new KeyReads(reads.key(), sums[i], reads.settings()));
            }
        }
        if (anyDue) {
            // Renewing them all together keeps their next renewals together too.
            publish(hotOnes, now, announce);
        }
    }

    private void publish(List<KeyReads> hotOnes, long now, boolean announce) {
        List<Update> updates = new ArrayList<>(hotOnes.size());
        for (KeyReads reads : hotOnes) {
            long life = (long) (reads.window() * ITEM_LIFE);
            updates.add(HotItem.DETECTED.update(reads.key(), life, reads.count()));
            hot.notePublished(reads.key(), now + life);
        }
        registry.write(RegistryWatcher.SECTION, updates, announce)
                .whenCompleteAsync(
                        (written, failure) -> {
                            if (failure != null) {
                                warn(failure);
                                hotOnes.forEach(reads -> hot.notePublished(reads.key(), Entry.NEVER));
                            }
                        },
                        scheduler);
    }

    private void warn(Throwable failure) {
        log.warn(
                () -> "This node finds hot keys by its own reads alone, as the store failed: "
                        + Futures.unwrap(failure),
                null);
    }
}
