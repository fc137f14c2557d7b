package io.seawall;

/** Another caller's load did not end within {@code max-wait}. */
public final class WaitTimeoutException extends SeawallException {

    public WaitTimeoutException(String message) {
        super(message);
    }
}
