package io.seawall.testing.history;

import io.seawall.spi.Caller;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;

/** A node's database connections, first come, first served and with no timeout. It is for one thread. */
final class ConnectionPool implements Caller.Pool {
    private final History history;
    private final int node;
    private final int size;
    private final boolean visible;
    private final Queue<Consumer<Connection>> queue = new ArrayDeque<>();
    private int taken;
    private int queries;
    private long fullSince;
    private long idleSince;

    /** @param visible whether the engine can see when it is exhausted */
    ConnectionPool(History history, int node, int size, boolean visible) {
        this.history = history;
        this.node = node;
        this.size = size;
        this.visible = visible;
    }

    @Override
    public Usage usage() {
        return !visible ? Usage.UNKNOWN : taken == size ? Usage.EXHAUSTED : Usage.AVAILABLE;
    }

    /** Hands over a connection, as soon as one is free. */
    void take(Consumer<Connection> user) {
        if (taken == size) {
            queue.add(user);
            return;
        }
        if (++taken == size) {
            fullSince = history.now();
            idleSince = fullSince;
        }
        user.accept(new Connection());
    }

    private void giveBack() {
        endIdleSpan();
        Consumer<Connection> next = queue.poll();
        if (next != null) {
            next.accept(new Connection());
        } else if (taken-- == size) {
            history.add(new Event.PoolFull(fullSince, history.now(), node));
        }
    }

    private void endIdleSpan() {
        long now = history.now();
        if (taken == size && queries == 0) {
            history.add(new Event.PoolStalled(idleSince, now, node));
        }
        idleSince = now;
    }

    /** A connection that goes back when its taker has closed it and its queries have ended. */
    final class Connection {
        private int users = 1;

        boolean isOpen() {
            return users > 0;
        }

        void beginQuery() {
            endIdleSpan();
            queries++;
            users++;
        }

        void endQuery() {
            endIdleSpan();
            queries--;
            close();
        }

        void close() {
            if (--users == 0) {
                giveBack();
            }
        }
    }
}
