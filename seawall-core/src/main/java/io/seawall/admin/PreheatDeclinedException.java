package io.seawall.admin;

import io.seawall.SeawallException;
import org.jspecify.annotations.Nullable;

/**
 * Thrown by a framework's loader that will not preheat a key. It fails the preheating alone: readers who were waiting
 * for that load make their own.
 */
public final class PreheatDeclinedException extends SeawallException {

    public PreheatDeclinedException(String reason, @Nullable Throwable cause) {
        super(reason, cause);
    }
}
