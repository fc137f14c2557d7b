package io.seawall.spi;

import org.jspecify.annotations.Nullable;

/** A server's promise to say when an entry, or a marker that its value depends on, is next written. */
public interface Watch {
    /** Returns whether the server has said nothing yet, and still would. Once that is false, it stays false. */
    boolean isIntact();

    /**
     * Returns a time up to which there has surely been no write, or {@link Entry#NEVER}. That time moves on with each
     * heartbeat, and this call asks for one every {@code interval} nanoseconds for a while.
     */
    long confirmedAt(long interval);

    /** Returns a watch that holds while both do, or null if one of them is null. */
    static @Nullable Watch both(@Nullable Watch first, @Nullable Watch second) {
        return first == null || second == null ? null : new Watches(first, second);
    }
}
