package io.seawall.spi;

import java.util.Objects;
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
 * @param watch from a {@linkplain StoreClient#watching() watching} read, or null
 */
public record Entry(
        long gen,
        long changedAt,
        long settledAt,
        @Nullable StoredValue value,
        Lease lease,
        @Nullable Watch watch) {

    /** A time before all others. */
    public static final long NEVER = Long.MIN_VALUE;

    /** What a store shows for a key that it does not have, or whose header is damaged. */
    public static final Entry ABSENT = new Entry(0, NEVER, NEVER, null, Lease.FREE);

    /** Makes an entry that is not watched. */
    public Entry(long gen, long changedAt, long settledAt, @Nullable StoredValue value, Lease lease) {
        this(gen, changedAt, settledAt, value, lease, null);
    }

    public Entry watchedBy(@Nullable Watch other) {
        return Objects.equals(other, watch) ? this : new Entry(gen, changedAt, settledAt, value, lease, other);
    }

    /** Returns the value if no change has come since its load began. */
    public @Nullable StoredValue currentValue() {
        return value != null && value.gen() == gen ? value : null;
    }
}
