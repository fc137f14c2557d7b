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

/** Adds this node's reads to the fleet's sums, and items the keys that those show to be hot. */
final class Detector {
    /** The fleet's sum lacks what nodes have yet to report, so it need not quite reach the threshold. */
    private static final double HEATS_AT = 0.85;

    private static final double COOLS_BELOW = 0.5;

    /** A post lasts this many windows and is renewed while it has one left, so a key cools after a whole window. */
    private static final double POST_LIFE = 1.5;

    /** A post with less than this left could lapse on other nodes before they poll, so its renewal is announced. */
    private static final long TOO_LATE_FOR_POLLS = Duration.ofSeconds(2).toNanos();

    private static final int KEYS_PER_COMMAND = 500;
    private static final int OWN_SLOTS = 4_096;

    private final ReadCounts tally;
    private final FleetRegistry board;
    private final HotSet hot;
    private final Environment environment;
    private final Scheduler scheduler;
    private final ThrottledLog log;

    /** This node's own sums. They find a key without a round trip, and keep it hot while the store is down. */
    private final SlidingCounts own = new SlidingCounts(OWN_SLOTS);

    Detector(ReadCounts tally, FleetRegistry board, HotSet hot, Environment environment) {
        this.tally = tally;
        this.board = board;
        this.hot = hot;
        this.environment = environment;
        this.scheduler = environment.scheduler();
        this.log = new ThrottledLog(scheduler::nanoTime);
    }

    /** Makes a key hot here at once if this node's reads alone are enough. Reporting them then tells the others. */
    boolean heatsByOwnCount(EntryKey key, long unreported, CacheSettings.Hot settings) {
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
        tally.add(counts)
                .whenCompleteAsync(
                        (sums, failure) -> {
                            if (failure != null) {
                                warn(failure);
                            }
                            judge(sample, failure == null ? sums : ownSums);
                        },
                        scheduler);
    }

    long ownSum(EntryKey key, CacheSettings.Hot settings) {
        return own.sum(key, settings.window().toNanos(), scheduler.nanoTime());
    }

    List<ReadCounts.Count> ownSums() {
        return own.sums(scheduler.nanoTime());
    }

    private void judge(List<KeyReads> reported, long[] sums) {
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
                long postedUntil = hot.postedUntil(reads.key());
                announce |= postedUntil < now + TOO_LATE_FOR_POLLS;
                anyDue |= postedUntil < now + reads.window();
                // New ones first, where the notice will carry them.
                hotOnes.add(
                        postedUntil <= now ? 0 : hotOnes.size(), new KeyReads(reads.key(), sums[i], reads.settings()));
            }
        }
        if (anyDue) {
            // Renewing them all together keeps their next renewals together too.
            post(hotOnes, now, announce);
        }
    }

    private void post(List<KeyReads> hotOnes, long now, boolean announce) {
        List<Update> updates = new ArrayList<>(hotOnes.size());
        for (KeyReads reads : hotOnes) {
            long life = (long) (reads.window() * POST_LIFE);
            updates.add(HotItem.DETECTED.update(reads.key(), life, reads.count()));
            hot.notePosted(reads.key(), now + life);
        }
        board.write(RegistryWatcher.SECTION, updates, announce)
                .whenCompleteAsync(
                        (posted, failure) -> {
                            if (failure != null) {
                                warn(failure);
                                hotOnes.forEach(reads -> hot.notePosted(reads.key(), Entry.NEVER));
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
