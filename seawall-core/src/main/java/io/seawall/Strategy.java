package io.seawall;

/** What a read does on a miss, late in a value's life, and past its TTL. Nodes may differ in it at any time. */
public enum Strategy {
    /** {@link #MUTEX} for a quiet key, and the {@code hot.strategy} setting for a hot one. */
    AUTO,
    /** No node waits for another: one that misses while another is loading loads too, without storing. */
    PLAIN,
    /** On a miss one caller in the fleet loads, and the others wait. */
    MUTEX,
    /** As {@link #MUTEX}, and a read late in a value's life starts one early reload. */
    REFRESH_AHEAD,
    /** As {@link #MUTEX}, but past its TTL everyone gets the old value while one load runs. */
    LOGICAL
}
