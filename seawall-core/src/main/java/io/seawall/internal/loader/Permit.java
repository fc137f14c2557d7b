package io.seawall.internal.loader;

import org.jspecify.annotations.Nullable;

/** A permit to load, or a place in the queue for one. It also follows the load that runs on it. */
public interface Permit {
    boolean isGranted();

    /** Returns why it will never be granted, or null. */
    @Nullable
    RuntimeException refusal();

    /** Gives back the permit or the place. Calling it again does nothing. */
    void release();

    /** Returns what its load is doing. */
    LoadProgress progress();
}
