package io.seawall.internal.fleet;

import io.seawall.internal.settings.LayeredSettings;
import java.util.List;
import java.util.Map;

/**
 * What the fleet lays over a node's own settings at one moment.
 *
 * @param campaigns the settings of each running campaign, by its start
 * @param pins the keys that each campaign pins, by cache
 */
public record Overrides(
        Map<String, String> fleet, List<Map<String, String>> campaigns, List<Map<String, List<String>>> pins) {
    public static final Overrides NONE = new Overrides(Map.of(), List.of(), List.of());

    /** Throws {@link io.seawall.SettingsException} if the result would be bad. */
    public LayeredSettings over(LayeredSettings own) {
        return own.under(fleet, campaigns);
    }

    /** Returns the keys that are pinned in a cache. As in settings, an exact name wins over one in another case. */
    public List<String> pinsOf(String cache) {
        return pins.stream()
                .flatMap(byCache -> byCache.entrySet().stream()
                        .filter(keys -> byCache.containsKey(cache)
                                ? keys.getKey().equals(cache)
                                : keys.getKey().equalsIgnoreCase(cache)))
                .flatMap(keys -> keys.getValue().stream())
                .toList();
    }
}
