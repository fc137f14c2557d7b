package io.seawall.internal.read;

import io.seawall.internal.local.Content;

/**
 * A value that is ready for the store and for other callers.
 *
 * @param ttl in nanoseconds, jitter included; zero if the value is not to be stored
 */
record Encoded(Content content, long ttl) {

    boolean isStorable() {
        return ttl > 0;
    }
}
