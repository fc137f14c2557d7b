package io.seawall;

/** Whether a change reached the store. In both cases, this node serves no older value from then on. */
public enum Delivery {
    /** The store has it. */
    DELIVERED,
    /**
     * The store could not be reached. This node will keep trying until it is closed, and sends a {@code put} as an
     * invalidation. Other nodes may serve the old value until then.
     */
    DEFERRED
}
