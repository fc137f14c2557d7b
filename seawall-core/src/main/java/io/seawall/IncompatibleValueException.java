package io.seawall;

import org.jspecify.annotations.Nullable;

/**
 * A codec found a value that is whole, but that this node cannot read: another version of the application wrote it, or
 * its class is not trusted here. The node loads the value for itself, and leaves the entry to those that can read it.
 */
public final class IncompatibleValueException extends SeawallException {

    public IncompatibleValueException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
