package io.seawall.cli.fleet;

/** A request that cannot be met. Its message is one line, with the cause and the mend, and no password. */
public final class OperatorError extends RuntimeException {

    /** Why, which decides a command's exit code and a request's status. */
    public enum Kind {
        BAD_INPUT,
        NOT_FOUND,
        UNREACHABLE
    }

    private final Kind kind;

    public OperatorError(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}
