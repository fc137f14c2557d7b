package io.seawall.internal.flight;

/**
 * Makes and reads lease tokens. A token is random, and its low bits tell other nodes how to treat its lease. Format 1
 * nodes make only ordinary tokens, and treat all alike.
 *
 * <pre>
 * ....1   ordinary
 * nnnn0   taken over, for the nth time in a row; or, with n = 0, taken while loads fail or are not stored
 * </pre>
 */
final class LeaseTokens {
    private static final int TAG = 0b11111;
    private static final int MAX_TAKEOVERS = TAG >> 1;

    private LeaseTokens() {}

    static long ofTakeover(long id, int takeovers) {
        return tagged(id, Math.min(takeovers, MAX_TAKEOVERS) << 1);
    }

    /** Returns a token that tells other nodes not to wait, as its load will probably not be stored either. */
    static long ofRetry(long id) {
        return tagged(id, 0);
    }

    static int takeoversOf(long token) {
        return (token & 1) == 1 ? 0 : (int) (token & TAG) >> 1;
    }

    static boolean isRetry(long token) {
        return (token & TAG) == 0;
    }

    private static long tagged(long id, int tag) {
        // The bit above the tag keeps the token from being zero.
        return (id & ~TAG) | (TAG + 1) | tag;
    }
}
