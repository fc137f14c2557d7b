package io.seawall.admin;

import io.seawall.SeawallException;
import io.seawall.SettingsException;

/** A request to a fleet cannot be met. The message is one line, with the cause and the fix, and no password. */
public final class AdminException extends SeawallException {
    /** Why, so that a tool can choose its exit code or HTTP status. */
    public enum Kind {
        BAD_INPUT,
        NOT_FOUND,
        UNREACHABLE
    }

    private final Kind kind;

    public AdminException(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    /** Returns the kind of any failure of {@link FleetAdmin} or {@link FleetOperator}. */
    public static Kind kindOf(SeawallException failure) {
        if (failure instanceof AdminException own) {
            return own.kind;
        }
        return failure instanceof SettingsException ? Kind.BAD_INPUT : Kind.UNREACHABLE;
    }
}
