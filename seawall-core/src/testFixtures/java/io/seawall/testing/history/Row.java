package io.seawall.testing.history;

/**
 * The cached value.
 *
 * @param source the id of the load or put that made it, so that every read can be traced to one
 */
public record Row(int key, int version, long source) {
    /** What a cache's fallback gives. */
    static final Row FALLBACK = new Row(-1, -1, 0);
}
