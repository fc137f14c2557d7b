package io.seawall;

/** A key or a value cannot be stored and read back unchanged. The message names the fix. */
public final class CodecException extends SeawallException {

    public CodecException(String message) {
        super(message);
    }

    public CodecException(String message, Throwable cause) {
        super(message, cause);
    }
}
