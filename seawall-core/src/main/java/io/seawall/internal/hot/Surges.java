package io.seawall.internal.hot;

import io.seawall.spi.EntryKey;
import java.util.HashMap;
import java.util.Map;

/** Tells from the fleet's sums, as this node sees them, which quiet keys are read far faster than the threshold asks. */
final class Surges {
    /** A surge is this many times the rate of the threshold. */
    private static final int SPEED = 4;

    /** A smaller rise than this share of the threshold says little about the rate. */
    private static final int THRESHOLD_PER_RISE = 4;

    private static final int THRESHOLD_PER_NOTED_SUM = 32;
    private static final int SIGHTINGS_PER_WINDOW = 10;
    private static final int MAX_KEYS = 512;

    private final Map<EntryKey, Sighting> sightings = new HashMap<>();

    private record Sighting(long time, long sum) {}

    /** Notes a key's sum, and returns whether it has surged since an earlier one. */
    synchronized boolean surged(KeyReads reads, long sum, long now) {
        long threshold = reads.settings().threshold();
        if (sum < threshold / THRESHOLD_PER_NOTED_SUM) {
            return false;
        }
        Sighting earlier = sightings.get(reads.key());
        if (earlier == null || now - earlier.time > reads.window() / SIGHTINGS_PER_WINDOW) {
            if (sightings.size() >= MAX_KEYS) {
                sightings.clear();
            }
            sightings.put(reads.key(), new Sighting(now, sum));
            return false;
        }
        double rise = (double) (sum - earlier.sum) / threshold;
        return rise >= 1.0 / THRESHOLD_PER_RISE && rise >= (double) SPEED * (now - earlier.time) / reads.window();
    }
}
