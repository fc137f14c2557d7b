package io.seawall.spring.internal.database;

import java.sql.Connection;

/** A connection that knows whether its transaction has only read. It is public only so that a proxy can implement it. */
public interface WatchedConnection extends Connection {
    /** Returns whether it may have written or locked rows since its last commit or rollback. */
    boolean mayHaveWritten();
}
