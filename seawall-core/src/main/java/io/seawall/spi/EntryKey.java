package io.seawall.spi;

import org.jspecify.annotations.Nullable;

/**
 * Names an entry within a namespace. Both parts are arbitrary text of a few hundred characters at most.
 *
 * @param cache the cache's name
 * @param text the key's stable text form
 */
public record EntryKey(String cache, String text) {
    private static final String OPEN = "<<";
    private static final String CLOSE = ">>";

    /** A shortened text keeps its first 128 characters. */
    public static final int LONGEST_SCOPE = 120;

    /** Returns the start of a text that puts its key in a scope, which can be cleared by itself. */
    public static String scopeNamed(String name) {
        if (name.length() > LONGEST_SCOPE || name.contains(">")) {
            throw new IllegalArgumentException(
                    "A scope's name has no '>' and at most " + LONGEST_SCOPE + " characters. Use a digest of this one");
        }
        return OPEN + name + CLOSE;
    }

    /** Returns the start of the text that {@link #scopeNamed} gave, or empty text if the key is in no scope. */
    public String scope() {
        int end = text.startsWith(OPEN) ? text.indexOf(CLOSE) : -1;
        return end < 0 ? "" : text.substring(0, end + CLOSE.length());
    }

    // Written out, since every read uses these and a record's own are slow until they are fully compiled.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof EntryKey key && text.equals(key.text) && cache.equals(key.cache);
    }

    @Override
    public int hashCode() {
        return 31 * cache.hashCode() + text.hashCode();
    }
}
