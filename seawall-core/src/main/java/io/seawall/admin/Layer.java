package io.seawall.admin;

import io.seawall.internal.settings.LayeredSettings;

/** Where settings come from. A later layer wins over an earlier one, as {@link LayeredSettings} says. */
public enum Layer {
    STARTUP,
    LIVE,
    FLEET,
    CAMPAIGN
}
