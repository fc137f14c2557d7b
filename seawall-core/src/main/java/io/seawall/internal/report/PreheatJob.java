package io.seawall.internal.report;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * A list of keys for the nodes to load. The job is an item in the section that all nodes watch. Each part of its list
 * is in a section of its own, and nodes claim parts and report on them in one more.
 */
public record PreheatJob(String id, String cache, int parts) {
    public static final String ITEM_PREFIX = "preheat:";
    public static final String KEYS_ITEM = "keys";
    public static final int KEYS_PER_PART = 200;

    /** How long a job's keys and results are kept. */
    public static final Duration LIFE = Duration.ofHours(2);

    /** One part's keys. */
    public record Keys(List<String> keys) {}

    /** How a part ended, with the reason for each key that failed. */
    public record Result(Map<String, String> failures) {}

    public String item() {
        return ITEM_PREFIX + id;
    }

    public String keysSection(int part) {
        return "preheat-" + id + "-" + part;
    }

    public String progressSection() {
        return "preheat-" + id;
    }

    public static String resultItem(int part) {
        return "done:" + part;
    }

    static String claimItem(int part) {
        return "claim:" + part;
    }
}
