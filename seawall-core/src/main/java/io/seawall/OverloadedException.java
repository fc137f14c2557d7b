package io.seawall;

/** A load was refused to protect the database: no permit came within {@code max-wait}, or too many reads were waiting. */
public final class OverloadedException extends SeawallException {

    public OverloadedException(String message) {
        super(message);
    }
}
