package io.seawall.admin;

import io.seawall.Campaign;
import io.seawall.PreheatReport;
import io.seawall.SettingsException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * Changes a fleet, and records each change on its timeline. Bad input, such as a cache that no running node has,
 * throws {@link AdminException} or {@link SettingsException} and changes nothing.
 */
public interface FleetOperator {
    /** Makes a key hot on every node for a time of up to ten years. */
    void mark(String cache, String key, Duration duration);

    /** Ends a key's mark. The key stays hot if it is pinned or read enough. */
    void unmark(String cache, String key);

    /** Ends a key's value on every node. */
    void invalidate(String cache, String key);

    /** Ends every value that has this tag, in every cache. */
    void invalidateTag(String tag);

    /** Invalidates every key of a cache. */
    void clear(String cache);

    /** Has the nodes load up to a million keys, and returns without waiting for them. */
    Preheat preheat(String cache, List<String> keys);

    /** Sets some of the fleet's settings, and leaves the others. */
    void set(Map<String, String> settings);

    /** Removes some of the fleet's settings, or none if one of them is not set. */
    void unset(Collection<String> names);

    /** Adds a campaign, or replaces the one of its name. */
    void addCampaign(Campaign campaign);

    /** Ends a campaign now. The campaign must exist. */
    void cancelCampaign(String name);

    /** A list of keys that the nodes are loading. Use it from one thread. */
    interface Preheat extends AutoCloseable {
        /** Returns how far the nodes have come. Call it every few seconds at least, or the job expires. */
        PreheatReport<String> progress();

        /** Withdraws the keys that no node has begun to load. */
        @Override
        void close();
    }
}
