package io.seawall.internal.flight;

/** How far the last read of an entry can be relied on. A caller passes its own to a new flight, to save a read. */
public enum LastRead {
    /** There has been none, or the entry has probably changed since. */
    NEEDED,
    /** Nothing is known to have happened since. */
    DONE,
    /**
     * A Pub/Sub message came while the read was in progress. The flight uses the reply, but reads again before it
     * waits.
     */
    OVERTAKEN,
    /** The store failed. The flight sends it no more reads until a load has ended. */
    FAILED
}
