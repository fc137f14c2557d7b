package io.seawall.internal.loader;

import java.util.concurrent.atomic.AtomicInteger;

/** What a load that has a permit is doing. The limiter and other callers use this to tell whether to wait for it. */
public final class LoadProgress {
    /** Hears when a load reaches the database and leaves it. */
    interface Listener {
        Listener NONE = new Listener() {};

        default void started() {}

        default void ended(boolean succeeded) {}
    }

    private final Listener listener;
    private final AtomicInteger nestedReads = new AtomicInteger();
    private volatile boolean started;
    private volatile boolean awaitedByLoad;

    LoadProgress(Listener listener) {
        this.listener = listener;
    }

    /** Returns whether a thread has begun to run the loader. */
    public boolean isStarted() {
        return started;
    }

    /** Returns whether the loader is waiting for a cache, and so is not using the database. */
    public boolean isPaused() {
        return nestedReads.get() > 0;
    }

    /** Notes that another loader waits for this load, as it must for a cycle of loads to form. */
    public void markAwaitedByLoad() {
        awaitedByLoad = true;
    }

    boolean isAwaitedByLoad() {
        return awaitedByLoad;
    }

    void start() {
        started = true;
        listener.started();
    }

    void end(boolean succeeded) {
        listener.ended(succeeded);
    }

    void pause() {
        nestedReads.incrementAndGet();
    }

    void resume() {
        nestedReads.decrementAndGet();
    }
}
