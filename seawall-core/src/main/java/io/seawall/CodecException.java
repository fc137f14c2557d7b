package io.seawall;

/** A key or a value has no faithful stored form. The message names the mend. */
public final class CodecException extends SeawallException {

    public CodecException(String message) {
        super(message);
    }

    public CodecException(String message, Throwable cause) {
        super(message, cause);
    }
}
