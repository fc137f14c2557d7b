package io.seawall.internal.flight;

/** What a caller wants from a flight. */
public enum Goal {
    /** A value, from the store or from a load. */
    GET,
    /** As {@code GET}, but the value must end up in the store, so it waits for other nodes under any strategy. */
    PREHEAT,
    /** What the store has now. It never loads. */
    PEEK,
    /** A replacement for the value that it has. It never waits for another load or for a permit. */
    RELOAD,
    /** The result of a load on this node, whatever the store has. */
    REFRESH,
    /** The result of its own load, which is neither stored nor shared. */
    BYPASS
}
