package io.seawall.redis.internal.connection;

import io.seawall.spi.Watch;
import org.jspecify.annotations.Nullable;

/**
 * A string as a server gave it.
 *
 * @param bytes null if there is none
 * @param isWhole false if only its start was asked for
 * @param serverNow the server's time when it replied
 * @param watch null unless the server tracks the key
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Stored(
        byte @Nullable [] bytes,
        boolean isWhole,
        Connection source,
        long serverNow,
        @Nullable Watch watch) {
    /** Returns the same reply, for a string of which these bytes are known to be all. */
    public Stored asWhole(byte @Nullable [] all) {
        return new Stored(all, true, source, serverNow, watch);
    }

    public ServerClock clock() {
        return source.clock();
    }
}
