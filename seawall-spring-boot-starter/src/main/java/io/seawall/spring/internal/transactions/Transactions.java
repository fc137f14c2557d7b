package io.seawall.spring.internal.transactions;

import org.jspecify.annotations.Nullable;
import reactor.util.context.ContextView;

/** Finds a caller's transaction. It lets the rest of the starter work without {@code spring-tx}. */
@FunctionalInterface
public interface Transactions {

    Transactions NONE = () -> null;

    @Nullable
    Transaction current();

    /** Returns the reactive transaction that a subscriber is in. */
    default @Nullable Transaction in(ContextView subscriber) {
        return null;
    }
}
