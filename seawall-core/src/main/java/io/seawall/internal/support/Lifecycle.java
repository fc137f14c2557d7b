package io.seawall.internal.support;

import java.util.concurrent.atomic.AtomicBoolean;

/** Whether a node has been closed. */
public final class Lifecycle {
    private final AtomicBoolean closed = new AtomicBoolean();

    public static IllegalStateException closedException() {
        return new IllegalStateException("This Seawall is closed");
    }

    /** Marks the node closed, and returns whether it was open. */
    public boolean close() {
        return !closed.getAndSet(true);
    }

    public boolean isClosed() {
        return closed.get();
    }

    public void checkOpen() {
        if (closed.get()) {
            throw closedException();
        }
    }
}
