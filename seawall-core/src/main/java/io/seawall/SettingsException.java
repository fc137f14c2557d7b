package io.seawall;

/** Settings were refused, and none of them was applied. The message names each bad one and its fix. */
public final class SettingsException extends SeawallException {

    public SettingsException(String message) {
        super(message);
    }
}
