package io.seawall.spring.internal.transactions;

import org.jspecify.annotations.Nullable;

/** Finds the calling thread's transaction. It lets the rest of the starter work without {@code spring-tx}. */
@FunctionalInterface
public interface Transactions {

    Transactions NONE = () -> null;

    @Nullable
    Transaction current();
}
