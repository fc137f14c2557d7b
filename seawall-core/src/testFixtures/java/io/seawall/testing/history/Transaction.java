package io.seawall.testing.history;

/** What a caller holds while it reads. */
public enum Transaction {
    NONE,
    /** A connection. */
    READS,
    /** A connection, through which its loader writes. The engine learns that when the load ends. */
    WRITES_IN_LOADER,
    /** A connection with uncommitted writes. */
    HAS_WRITTEN;

    boolean loadsUncommitted() {
        return this == WRITES_IN_LOADER || this == HAS_WRITTEN;
    }
}
