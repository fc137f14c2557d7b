package io.seawall.spring.internal.database;

import io.seawall.spi.Caller;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;

/** What one thread has open of its databases at one moment. */
public final class DatabaseUse {
    /** That of a thread with nothing open. Nothing is ever added to it. */
    public static final DatabaseUse NONE = new DatabaseUse();

    private final List<Caller.Pool> pools = new ArrayList<>(1);
    private final List<BooleanSupplier> unflushed = new ArrayList<>(0);
    private boolean watched;
    private boolean unwatched;
    private boolean written;
    private OptionalLong entitiesSince = OptionalLong.empty();

    /** Returns the pools of which it holds a connection. */
    public List<Caller.Pool> pools() {
        return pools;
    }

    /** Returns whether one of its connections was seen to write or lock rows since the last commit. */
    public boolean wasSeenToWrite() {
        return written;
    }

    /** Returns whether every statement of its transactions is seen. */
    public boolean isFullyWatched() {
        return watched && !unwatched;
    }

    /** Returns whether a persistence context may hold changes that the database has not seen. It reads every entity. */
    public boolean mayHaveUnflushedChanges() {
        return unflushed.stream().anyMatch(BooleanSupplier::getAsBoolean);
    }

    /** Returns the {@link System#nanoTime()} from which its entities were read, if it has any. */
    public OptionalLong entitiesSince() {
        return entitiesSince;
    }

    void holds(Caller.Pool pool) {
        if (!pools.contains(pool)) {
            pools.add(pool);
        }
    }

    void watches(boolean hasWritten) {
        watched = true;
        written |= hasWritten;
    }

    void cannotWatch() {
        unwatched = true;
    }

    void hasEntitiesSince(long time) {
        if (entitiesSince.isEmpty() || time - entitiesSince.getAsLong() < 0) {
            entitiesSince = OptionalLong.of(time);
        }
    }

    void hasPersistenceContext(BooleanSupplier mayHaveChanges) {
        unflushed.add(mayHaveChanges);
    }
}
