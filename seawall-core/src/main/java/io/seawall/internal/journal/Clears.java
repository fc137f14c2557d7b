package io.seawall.internal.journal;

import io.seawall.spi.EntryKey;

/** A clear removes the entries that would remember it, so one entry outside the cache remembers it for them all. */
public final class Clears {
    private Clears() {}

    public static EntryKey markerOf(String cache) {
        return new EntryKey("", cache);
    }
}
