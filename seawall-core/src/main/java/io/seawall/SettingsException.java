package io.seawall;

/** Settings were refused whole. The message names each bad one and its mend. */
public final class SettingsException extends SeawallException {

    public SettingsException(String message) {
        super(message);
    }
}
