package io.seawall;

/** A loader threw a checked exception, which is the cause. */
public final class LoadException extends SeawallException {

    public LoadException(String message, Throwable cause) {
        super(message, cause);
    }
}
