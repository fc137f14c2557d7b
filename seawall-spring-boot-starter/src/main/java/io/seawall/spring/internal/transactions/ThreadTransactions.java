package io.seawall.spring.internal.transactions;

import io.seawall.spring.internal.database.DatabaseUse;
import io.seawall.spring.internal.database.Databases;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.Ordered;
import org.springframework.core.PriorityOrdered;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import reactor.util.context.ContextView;

/** Follows Spring's thread-bound transactions. It listens to every transaction manager, to learn when each begins. */
public final class ThreadTransactions
        implements Transactions, TransactionExecutionListener, BeanPostProcessor, PriorityOrdered {

    @SuppressWarnings("ThreadLocalUsage") // One for each application context.
    private final ThreadLocal<@Nullable Long> beginning = new ThreadLocal<>();

    private final Databases databases;
    private final BeanFactory beans;

    public ThreadTransactions(Databases databases, BeanFactory beans) {
        this.beans = beans;
        this.databases = databases;
    }

    @Override
    public @Nullable Transaction current() {
        if (!TransactionSynchronizationManager.isActualTransactionActive()
                || !TransactionSynchronizationManager.isSynchronizationActive()) {
            return null;
        }
        return TransactionSynchronizationManager.getResource(this) instanceof Transaction known
                ? known
                : follow(OptionalLong.empty(), false);
    }

    @Override
    public DatabaseUse databaseUse() {
        return databases.ofThisThread();
    }

    @Override
    public @Nullable Transaction in(ContextView subscriber) {
        return ReactiveTransactions.in(subscriber);
    }

    @Override
    public Stream<?> openInTransaction(Supplier<? extends Stream<?>> query) {
        PlatformTransactionManager manager =
                beans.getBeanProvider(PlatformTransactionManager.class).getIfUnique();
        if (manager == null) {
            return query.get();
        }
        // Not read-only, which may lead to a replica that lacks the newest rows.
        TransactionStatus status = manager.getTransaction(TransactionDefinition.withDefaults());
        try {
            return query.get().onClose(() -> manager.rollback(status));
        } catch (RuntimeException | Error failure) {
            manager.rollback(status);
            throw failure;
        }
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        databases.prepare(bean);
        if (bean instanceof AbstractPlatformTransactionManager manager
                && !manager.getTransactionExecutionListeners().contains(this)) {
            manager.addListener(this);
        }
        return bean;
    }

    @Override
    public int getOrder() {
        return Ordered.LOWEST_PRECEDENCE;
    }

    @Override
    public void beforeBegin(TransactionExecution transaction) {
        beginning.set(System.nanoTime());
    }

    @Override
    public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
        Long beganAt = beginning.get();
        beginning.remove();
        if (failure == null
                && beganAt != null
                && TransactionSynchronizationManager.isSynchronizationActive()
                && !TransactionSynchronizationManager.hasResource(this)) {
            long now = System.nanoTime();
            boolean onJdbc = databases.covers(transaction);
            databases.begun(now);
            // The wait for a connection may be long, and is no part of the snapshot. A watched one dates its own
            // statements.
            follow(OptionalLong.of(onJdbc && !databaseUse().hasUnwatchedConnection() ? now : beganAt), onJdbc);
        }
    }

    /** Spring 6.1 tells no synchronization of a rollback to a savepoint. */
    @Override
    public void beforeRollback(TransactionExecution transaction) {
        if (transaction.isNested()
                && TransactionSynchronizationManager.getResource(this) instanceof Transaction outer) {
            outer.rolledBackInPart();
        }
    }

    private Transaction follow(OptionalLong beganAt, boolean onJdbc) {
        // At this level a load may show anyone's uncommitted rows, so it is treated as a snapshot of unknown age.
        boolean readsUncommitted = Objects.equals(
                TransactionSynchronizationManager.getCurrentTransactionIsolationLevel(),
                TransactionDefinition.ISOLATION_READ_UNCOMMITTED);
        Follower follower = new Follower(new Transaction(
                readsUncommitted ? OptionalLong.empty() : beganAt,
                TransactionSynchronizationManager.isCurrentTransactionReadOnly()
                        ? Transaction.Mode.READ_ONLY
                        : Transaction.Mode.READ_WRITE,
                onJdbc));
        TransactionSynchronizationManager.registerSynchronization(follower);
        follower.resume();
        return follower.transaction;
    }

    private final class Follower implements TransactionSynchronization {
        private final Transaction transaction;

        Follower(Transaction transaction) {
            this.transaction = transaction;
        }

        /** First, so that the application's own callbacks find the caches changed. */
        @Override
        public int getOrder() {
            return Ordered.HIGHEST_PRECEDENCE;
        }

        @Override
        public void suspend() {
            transaction.suspended();
            TransactionSynchronizationManager.unbindResourceIfPossible(ThreadTransactions.this);
        }

        @Override
        public void resume() {
            TransactionSynchronizationManager.bindResource(ThreadTransactions.this, transaction);
        }

        @Override
        public void savepointRollback(Object savepoint) {
            transaction.rolledBackInPart();
        }

        @Override
        public void afterCommit() {
            if (transaction.holdsLoads() && databaseUse().hasUncommittedChanges()) {
                // An enclosing transaction on another database has yet to commit what these loads may show.
                transaction.dropHeld();
            }
            transaction.end(Transaction.End.COMMITTED).join();
        }

        @Override
        public void afterCompletion(int status) {
            TransactionSynchronizationManager.unbindResourceIfPossible(ThreadTransactions.this);
            Transaction.End end = switch (status) {
                case STATUS_COMMITTED -> Transaction.End.COMMITTED;
                case STATUS_ROLLED_BACK -> Transaction.End.ROLLED_BACK;
                default -> Transaction.End.UNKNOWN;
            };
            transaction.end(end).join();
        }
    }
}
