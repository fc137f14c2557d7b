package io.seawall.internal.read;

/** Where a load gets its permission to reach the origin. */
@FunctionalInterface
interface Permits {

    /** For a load nested in another: its thread already has a permit, and waiting for a second could deadlock. */
    Permits INHERITED = onGranted -> new Permit() {
        @Override
        public boolean isGranted() {
            return true;
        }

        @Override
        public void release() {}
    };

    /** Asks for a permit. If it is not granted at once, {@code onGranted} runs when it is. */
    Permit request(Runnable onGranted);

    /** A permit, or a place in the queue for one. */
    interface Permit {

        boolean isGranted();

        /** Gives back the permit or the place. Calling it again does nothing. */
        void release();
    }
}
