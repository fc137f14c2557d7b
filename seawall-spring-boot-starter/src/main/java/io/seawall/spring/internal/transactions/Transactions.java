package io.seawall.spring.internal.transactions;

import io.seawall.spring.internal.database.DatabaseUse;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.util.context.ContextView;

/** Finds a caller's transaction and connections. It lets the rest of the starter work without {@code spring-tx}. */
@FunctionalInterface
public interface Transactions {
    Transactions NONE = () -> null;

    @Nullable
    Transaction current();

    /** Returns what this thread has open, inside a transaction or not. */
    default DatabaseUse databaseUse() {
        return DatabaseUse.NONE;
    }

    /** Returns the reactive transaction that a subscriber is in. */
    default @Nullable Transaction in(ContextView subscriber) {
        return null;
    }

    /** Opens a stream inside a transaction, which lasts until the same thread closes the stream. */
    default Stream<?> openInTransaction(Supplier<? extends Stream<?>> query) {
        return query.get();
    }
}
