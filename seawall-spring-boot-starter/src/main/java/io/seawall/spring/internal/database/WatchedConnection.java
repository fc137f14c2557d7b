package io.seawall.spring.internal.database;

import java.util.OptionalLong;
import org.springframework.jdbc.datasource.ConnectionProxy;

/** A connection that knows what its transaction has done. It is public only so that a proxy can implement it. */
public interface WatchedConnection extends ConnectionProxy {
    /** Returns whether its transaction may have written or locked rows. */
    boolean mayHaveWritten();

    /** Returns the {@link System#nanoTime()} of its transaction's first statement, if there has been one. */
    OptionalLong firstStatementAt();

    /** Returns whether it is a lazy proxy that has not taken a connection from its pool yet. */
    boolean isPlaceholder();
}
