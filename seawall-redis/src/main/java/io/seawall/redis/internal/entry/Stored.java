package io.seawall.redis.internal.entry;

import io.seawall.redis.internal.connection.ServerClock;
import io.seawall.redis.internal.format.EntryFormat;
import io.seawall.spi.Entry;
import org.jspecify.annotations.Nullable;

/**
 * A string as a server gave it.
 *
 * @param bytes null if there is none
 * @param isWhole false if only an entry's header was asked for
 * @param serverNow the server's time when it replied
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Stored(byte @Nullable [] bytes, boolean isWhole, ServerClock clock, long serverNow) {
    static Stored whole(byte @Nullable [] bytes, ServerClock clock) {
        return new Stored(bytes, true, clock, clock.serverNow());
    }

    Entry asEntry() {
        return EntryFormat.decode(bytes, isWhole, clock, serverNow);
    }
}
