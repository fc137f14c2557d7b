package io.seawall.spring.internal.transactions;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/** Follows the transaction in a subscriber's context. When it began is not known, so its loads are never stored. */
final class ReactiveTransactions {
    private ReactiveTransactions() {}

    static @Nullable Transaction in(ContextView subscriber) {
        TransactionContext context = subscriber.getOrDefault(TransactionContext.class, null);
        if (context == null) {
            return null;
        }
        TransactionSynchronizationManager manager = new TransactionSynchronizationManager(context);
        // The branches of one pipeline may subscribe on several threads.
        synchronized (context) {
            if (!manager.isActualTransactionActive() || !manager.isSynchronizationActive()) {
                return null;
            }
            for (TransactionSynchronization known : manager.getSynchronizations()) {
                if (known instanceof Follower follower) {
                    return follower.transaction;
                }
            }
            Transaction transaction = new Transaction(OptionalLong.empty(), Transaction.Mode.REACTIVE, false);
            manager.registerSynchronization(new Follower(transaction));
            return transaction;
        }
    }

    private record Follower(Transaction transaction) implements TransactionSynchronization, Ordered {

        /** First, so that the application's own callbacks find the caches changed. */
        @Override
        public int getOrder() {
            return Ordered.HIGHEST_PRECEDENCE;
        }

        @Override
        public Mono<Void> suspend() {
            return Mono.fromRunnable(transaction::suspended);
        }

        @Override
        public Mono<Void> afterCommit() {
            return end(Transaction.End.COMMITTED);
        }

        @Override
        public Mono<Void> afterCompletion(int status) {
            return end(
                    switch (status) {
                        case STATUS_COMMITTED -> Transaction.End.COMMITTED;
                        case STATUS_ROLLED_BACK -> Transaction.End.ROLLED_BACK;
                        default -> Transaction.End.UNKNOWN;
                    });
        }

        private Mono<Void> end(Transaction.End end) {
            return Mono.fromFuture(() -> transaction.end(end), true).then();
        }
    }
}
