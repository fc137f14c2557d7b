package io.seawall.spring.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.spi.EntryKey;

/** Turns Spring's Redis prefixes into the engine's scopes, so that the keys under one can be cleared alone. */
public final class Scopes {
    private Scopes() {}

    /** Returns the start of the texts of the keys under a prefix. One that cannot name a scope goes by its digest. */
    public static String of(String prefix) {
        // The # keeps digests apart from prefixes, and from the mark of a shortened key.
        boolean fits = prefix.length() <= EntryKey.LONGEST_SCOPE
                && prefix.indexOf('>') < 0
                && prefix.indexOf('#') < 0
                && UTF_8.newEncoder().canEncode(prefix);
        return EntryKey.scopeNamed(fits ? prefix : '#' + Texts.hashOf(prefix));
    }

    /** Returns the start of a key's text that {@link #of} gave, or empty text. */
    public static String in(String keyText) {
        return new EntryKey("", keyText).scope();
    }

    /** Returns the name between a scope's brackets. */
    public static String nameOf(String scope) {
        return scope.substring(2, scope.length() - 2);
    }
}
