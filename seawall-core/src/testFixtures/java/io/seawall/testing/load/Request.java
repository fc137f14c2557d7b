package io.seawall.testing.load;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;

/**
 * One planned request.
 *
 * @param dueNanos when it should start, counted from the start of the run
 * @param key the key's number, from zero
 * @param write whether it changes the key instead of reading it
 */
public record Request(long dueNanos, int key, boolean write) {

    /** The most requests that one schedule holds. */
    public static final int MAX_SCHEDULE = 5_000_000;

    /** Returns evenly spaced reads, the first at {@code from} and the last before {@code until}. */
    public static List<Request> steady(int perSecond, Duration from, Duration until, IntSupplier keys) {
        long count = Math.multiplyExact(until.minus(from).toMillis(), (long) perSecond) / 1_000;
        if (count < 0 || count > MAX_SCHEDULE) {
            throw new IllegalArgumentException("A schedule holds 0 to " + MAX_SCHEDULE + " requests, not " + count);
        }
        List<Request> requests = new ArrayList<>((int) count);
        for (long i = 0; i < count; i++) {
            requests.add(new Request(from.toNanos() + i * 1_000_000_000L / perSecond, keys.getAsInt(), false));
        }
        return requests;
    }
}
