package io.seawall;

/** A load was refused to protect the database: no permit could come in time, or too many reads were waiting. */
public final class OverloadedException extends SeawallException {

    public OverloadedException(String message) {
        super(message);
    }
}
