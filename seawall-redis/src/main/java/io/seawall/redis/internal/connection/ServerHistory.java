package io.seawall.redis.internal.connection;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.seawall.spi.KeyFilters;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A number that changes when a server restarts or takes another's data, which is how it loses changes. It comes from
 * the run id and the replication id. The latter also changes when a primary gets its first Redis replica.
 */
final class ServerHistory {
    static final long UNKNOWN = 0;

    private static final long REREAD_PAUSE = Duration.ofSeconds(1).toNanos();
    private static final Pattern IDS = Pattern.compile("(?s)\\nrun_id:(\\w+).*\\nrole:master.*\\nmaster_replid:(\\w+)");

    private volatile long id = UNKNOWN;
    private long rereadAt = Long.MIN_VALUE;

    long id() {
        return id;
    }

    /** Takes in the reply to {@code INFO}. */
    void learn(byte[] info) {
        Matcher ids = IDS.matcher(new String(info, US_ASCII));
        id = ids.find() ? KeyFilters.hash(ids.group(1) + ids.group(2)) | 1 : UNKNOWN;
    }

    /** Returns true once a second at most. */
    synchronized boolean mayReread(long now) {
        if (now < rereadAt) {
            return false;
        }
        rereadAt = now + REREAD_PAUSE;
        return true;
    }
}
