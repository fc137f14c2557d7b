package io.seawall.internal.settings;

/** Where settings come from. A later layer wins over an earlier one, name by name. */
public enum Layer {
    STARTUP,
    LIVE,
    FLEET,
    CAMPAIGN
}
