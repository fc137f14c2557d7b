package io.seawall;

/** What a read does on a miss, late in a value's life, and past its TTL. Nodes may safely use different ones. */
public enum Strategy {
    /** {@link #MUTEX} for a key that is not hot, and the {@code hot.strategy} setting for a hot one. */
    AUTO,
    /** No node waits for another: if another node holds the lease, this one loads too, but stores nothing. */
    PLAIN,
    /** On a miss one caller in the fleet loads, and the others wait. */
    MUTEX,
    /** As {@link #MUTEX}, and a read late in a value's life starts one early reload. */
    REFRESH_AHEAD,
    /** As {@link #MUTEX}, but past its TTL everyone gets the old value while one load runs. */
    LOGICAL
}
