package io.seawall.internal.journal;

import io.seawall.SeawallException;

/** A change failed, and the journal will deliver it. */
public final class DeferredException extends SeawallException {

    DeferredException(Throwable cause) {
        super("A change is deferred: " + cause, cause);
    }
}
