package io.seawall;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A key, and how much the fleet reads it.
 *
 * @param cache its cache's name
 * @param key its text form
 * @param readsPerSecond the fleet's reads, approximately, averaged over the last {@code hot.window}; zero in a
 *     listener's call unless the key was detected just now
 * @param reason why it is hot, or {@link Reason#NOT_HOT}
 * @param since when it turned hot, by the store's clock; null if it is not hot
 */
public record HotKey(
        String cache,
        String key,
        double readsPerSecond,
        Reason reason,
        @Nullable Instant since) {

    /** Why a key is hot. Where several apply, the first of these is given. */
    public enum Reason {
        /** It is listed in {@code hot.keys} or in a campaign. */
        PINNED,
        /** Someone called {@link SeawallCache#markHot}. */
        MARKED,
        /** Its reads reached {@code hot.threshold}. */
        DETECTED,
        NOT_HOT
    }

    public boolean isHot() {
        return reason != Reason.NOT_HOT;
    }
}
