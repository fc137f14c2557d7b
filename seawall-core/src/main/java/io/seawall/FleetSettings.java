package io.seawall;

import java.util.List;
import java.util.Map;

/**
 * Settings and campaigns that are kept in the store, for the whole fleet. They override all of an application's own
 * settings, so {@code defaults.} here wins over {@code caches.NAME.} there. They reach every node within a second. A
 * change is in force on this node when its method returns.
 *
 * <p>Each method asks the store, and throws {@link SeawallException} if that fails.
 */
public interface FleetSettings {

    /** Returns the fleet's settings. */
    Map<String, String> get();

    /**
     * Replaces the fleet's settings. An empty map returns every node to its own settings.
     *
     * @throws SettingsException if any name or value is bad; nothing has changed then
     */
    void replace(Map<String, ?> settings);

    /** Returns the campaigns that have not ended, in order of start time. */
    List<Campaign> campaigns();

    /**
     * Adds a campaign, or replaces the one with the same name. Where campaigns overlap, the later start wins.
     *
     * @throws SettingsException if any part of it is bad; nothing has changed then
     */
    void addCampaign(Campaign campaign);

    /** Ends a campaign now, and returns whether there was one of this name. */
    boolean cancelCampaign(String name);
}
