package io.seawall.internal.fleet;

import io.seawall.SettingsException;
import io.seawall.admin.Layer;
import io.seawall.internal.settings.LayeredSettings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A node's own settings under as much of the fleet's overrides as it can take. An editor checks overrides against its
 * own node only, so another node, with other settings or of another version, may have to refuse some.
 *
 * @param own good by themselves, so that there is always something to return to
 * @param refusal why {@code taken} is not {@code wanted}
 */
public record NodeSettings(
        LayeredSettings own,
        Overrides wanted,
        Overrides taken,
        LayeredSettings inForce,
        @Nullable String refusal) {

    public static NodeSettings of(LayeredSettings own) {
        return new NodeSettings(own, Overrides.NONE, Overrides.NONE, own, null);
    }

    /** Throws {@link SettingsException} if the live settings are bad, alone or under the overrides in force. */
    public NodeSettings withLive(Map<String, ?> live) {
        LayeredSettings changed = own.with(Layer.LIVE, live);
        return new NodeSettings(changed, wanted, taken, taken.over(changed), refusal).under(wanted);
    }

    /** Never throws. The last good fleet settings replace refused ones, but a campaign always ends on time. */
    public NodeSettings under(Overrides overrides) {
        String reason = null;
        for (List<Map<String, String>> campaigns : List.of(overrides.campaigns(), List.<Map<String, String>>of())) {
            for (Map<String, String> fleet : List.of(overrides.fleet(), taken.fleet())) {
                Overrides attempt = new Overrides(fleet, campaigns, overrides.pins());
                try {
                    return new NodeSettings(own, overrides, attempt, attempt.over(own), reason);
                } catch (SettingsException refused) {
                    reason = Objects.requireNonNullElse(reason, String.valueOf(refused.getMessage()));
                }
            }
        }
        return new NodeSettings(own, overrides, Overrides.NONE, own, reason);
    }
}
