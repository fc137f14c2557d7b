package io.seawall.internal.fleet;

import io.seawall.internal.settings.Layer;
import io.seawall.internal.settings.LayeredSettings;
import java.util.List;
import java.util.Map;

/**
 * What the fleet lays over a node's own settings at one moment.
 *
 * @param pins the keys that campaigns pin, by cache
 */
public record Overrides(Map<String, String> fleet, Map<String, String> campaigns, Map<String, List<String>> pins) {
    public static final Overrides NONE = new Overrides(Map.of(), Map.of(), Map.of());

    /** Throws {@link io.seawall.SettingsException} if the result would be bad. */
    public LayeredSettings over(LayeredSettings own) {
        return own.with(Layer.FLEET, fleet).with(Layer.CAMPAIGN, campaigns);
    }
}
