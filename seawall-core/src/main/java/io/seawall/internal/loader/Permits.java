package io.seawall.internal.loader;

/** Where a load gets its permission to reach the database. */
public interface Permits {

    /** Returns whether these are lent by an outer load on the caller's thread, so that the caller need not queue. */
    default boolean areLent() {
        return false;
    }

    /** Asks for a permit. If it is not granted at once, {@code onGranted} runs when it is. */
    Permit request(Runnable onGranted);

    /** A permit, or a place in the queue for one. */
    interface Permit {

        boolean isGranted();

        /** Gives back the permit or the place. Calling it again does nothing. */
        void release();
    }
}
