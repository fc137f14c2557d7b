package io.seawall.admin;

/** Where settings come from. A later layer wins over an earlier one. */
public enum Layer {
    STARTUP,
    LIVE,
    FLEET,
    CAMPAIGN
}
