package io.seawall.spring.internal.keys;

/** A part of a key has nothing that tells it from other instances on every node. It is thrown often, so has no trace. */
final class NoStableText extends RuntimeException {
    private static final long serialVersionUID = 1;

    final transient KeyClass part;

    NoStableText(KeyClass part) {
        super(part.type.getName(), null, false, false);
        this.part = part;
    }
}
