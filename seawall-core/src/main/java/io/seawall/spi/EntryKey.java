package io.seawall.spi;

/**
 * Names an entry within a namespace. Both parts are arbitrary text of a few hundred characters at most.
 *
 * @param cache the cache's name; empty for the engine's own entries
 * @param text the key's stable text form
 */
public record EntryKey(String cache, String text) {}
