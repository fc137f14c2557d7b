package io.seawall.internal.flight;

/** What a caller wants from a flight. */
public enum Goal {
    /** A value, from the store or from a load. */
    GET,
    /** As {@code GET}, but only a load that is stored is of use, so it waits for other nodes under any strategy. */
    PREHEAT,
    /** What the store has now. It never loads. */
    PEEK,
    /** To replace a value that it holds, unless that means waiting for anyone. */
    RELOAD,
    /** The result of a load on this node, whatever the store has. */
    REFRESH
}
