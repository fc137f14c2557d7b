package io.seawall;

/**
 * Gives a cache's keys their text, in place of the built-in format. It must be thread-safe. Seawall still shortens a
 * text of over 256 characters.
 */
public interface KeyCodec<K> {

    /** Returns a text that is the same in every JVM. Keys with the same text are one entry. */
    String text(K key);

    /**
     * Returns the key for a text from {@code hot.keys}, a campaign or the command.
     *
     * @throws CodecException if there is none
     */
    K parse(String text);
}
