package io.seawall.spring.internal.database;

import io.seawall.spi.Caller;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;

/** What one thread has open of its databases at one moment. */
public final class DatabaseUse {
    /** That of a thread with nothing open. Nothing is ever added to it. */
    public static final DatabaseUse NONE = new DatabaseUse();

    private final List<Caller.Pool> pools = new ArrayList<>(1);
    private final List<BooleanSupplier> changeChecks = new ArrayList<>(2);
    private boolean unwatched;
    private OptionalLong readSince = OptionalLong.empty();

    /** Returns the pools of which it holds a connection. */
    public List<Caller.Pool> pools() {
        return pools;
    }

    /** Returns whether one of its transactions was seen to write or lock rows, or to change an entity. */
    public boolean hasUncommittedChanges() {
        return changeChecks.stream().anyMatch(BooleanSupplier::getAsBoolean);
    }

    /** Returns whether one of its transactions is on a connection whose statements cannot be seen. */
    public boolean hasUnwatchedConnection() {
        return unwatched;
    }

    /** Returns the {@link System#nanoTime()} of its oldest snapshot or entity, if it has any. */
    public OptionalLong readSince() {
        return readSince;
    }

    void holds(Caller.Pool pool) {
        if (!pools.contains(pool)) {
            pools.add(pool);
        }
    }

    void holds(Caller.Pool pool, Connection connection) {
        if (!(connection instanceof WatchedConnection known && known.isPlaceholder())) {
            holds(pool);
        }
    }

    /** Adds the transaction that is open on this connection, if one is. */
    void addTransactionOf(Connection connection) {
        if (isAutoCommit(connection)) {
            return;
        }
        if (connection instanceof WatchedConnection known) {
            addChangeCheck(known::mayHaveWritten);
            known.firstStatementAt().ifPresent(this::hasReadSince);
        } else {
            cannotWatch();
        }
    }

    void cannotWatch() {
        unwatched = true;
    }

    void hasReadSince(long time) {
        if (readSince.isEmpty() || time - readSince.getAsLong() < 0) {
            readSince = OptionalLong.of(time);
        }
    }

    /** Takes a check that is too slow to run for a local hit. */
    void addChangeCheck(BooleanSupplier mayHaveChanges) {
        changeChecks.add(mayHaveChanges);
    }

    private static boolean isAutoCommit(Connection connection) {
        try {
            return connection.getAutoCommit();
        } catch (SQLException broken) {
            // The application's next statement reports it.
            return false;
        }
    }
}
