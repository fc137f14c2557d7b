package io.seawall;

import org.jspecify.annotations.Nullable;

/** The parent of Seawall's own exceptions. */
public class SeawallException extends RuntimeException {

    public SeawallException(String message) {
        super(message);
    }

    public SeawallException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
