package io.seawall.spi;

import org.jspecify.annotations.Nullable;

/**
 * An entry as one reply showed it. Times are on the node's {@link Scheduler} clock.
 *
 * @param gen raised by every change; zero if the entry remembers none
 * @param changedAt when the last change that it remembers was made, or {@link #NEVER}; from {@code acquire}, never
 *     earlier than the real time
 * @param settledAt until when the database may still give the value from before a change, or {@link #NEVER}
 * @param value the stored value, current or not
 * @param lease who may load
 */
public record Entry(
        long gen, long changedAt, long settledAt, @Nullable StoredValue value, Lease lease) {

    /** A time before all others. */
    public static final long NEVER = Long.MIN_VALUE;

    /** What a store shows for a key that it does not have, or whose header is damaged. */
    public static final Entry ABSENT = new Entry(0, NEVER, NEVER, null, Lease.FREE);

    /** Returns the value if no change has come since its load began. */
    public @Nullable StoredValue currentValue() {
        return value != null && value.gen() == gen ? value : null;
    }
}
