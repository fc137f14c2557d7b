package io.seawall.spring.internal.transactions;

import io.seawall.ReadOptions;
import io.seawall.Seawall;
import io.seawall.spi.Caller;
import io.seawall.spring.internal.database.DatabaseUse;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Describes the caller of one read to the engine: what it holds, how old its view of the database is, and its writes. */
public final class SpringCaller implements Caller {
    /** The age of a snapshot whose start is not known, which is too old for anything that it loads to be shared. */
    private static final long UNKNOWN_AGE = Duration.ofDays(1).toNanos();

    private final Transactions transactions;
    private final @Nullable Transaction transaction;
    private final String cache;
    private final String key;
    private final boolean tagged;
    private final boolean deniable;
    private final DatabaseUse use;
    private final @Nullable Thread thread;

    /**
     * Describes one read.
     *
     * @param blocking whether the method runs on this thread, and so on its connections
     * @param tagged whether the cache's values may have tags
     * @param deniable as {@link Caller#acceptsDenial}
     */
    public SpringCaller(
            Transactions transactions,
            @Nullable Transaction transaction,
            String cache,
            String key,
            boolean blocking,
            boolean tagged,
            boolean deniable) {
        this.transactions = transactions;
        this.transaction = transaction;
        this.cache = cache;
        this.key = key;
        this.tagged = tagged;
        this.deniable = deniable;
        this.use = blocking ? transactions.databaseUse() : DatabaseUse.NONE;
        this.thread = blocking ? Thread.currentThread() : null;
    }

    /** Adds this caller to a read's options, with the oldest of its transactions and persistence contexts. */
    public ReadOptions<Object> describeIn(ReadOptions<Object> options, Seawall node) {
        if (transaction == null && use.readSince().isEmpty()) {
            return options.by(this);
        }
        // In this order, any delay between the two clocks makes the snapshot seem older.
        long nodeNow = node.nanoTime();
        long now = System.nanoTime();
        long began = transaction == null ? now : transaction.beganAt().orElse(now - UNKNOWN_AGE);
        return options.by(this)
                .since(nodeNow - Math.max(now - began, now - use.readSince().orElse(now)));
    }

    @Override
    public List<Pool> connections() {
        // A transaction of another kind, such as R2DBC's or MongoDB's, holds a connection too.
        boolean otherKind =
                transaction != null && !transaction.isOnJdbc() && (thread != null || transaction.isReactive());
        return use.pools().isEmpty() && otherKind ? List.of(Pool.UNKNOWN) : use.pools();
    }

    @Override
    public boolean loaderFindsOwnConnection() {
        return true;
    }

    @Override
    public boolean hasWritten() {
        if (transaction != null
                && (transaction.isReactive() || transaction.hasChanged(cache) || mayHaveEvictedItsTag())) {
            return true;
        }
        return thread != null && mayShowUncommitted(use);
    }

    @Override
    public boolean loadedUncommitted() {
        if (!Thread.currentThread().equals(thread)) {
            // Only a reactive transaction follows a method to another thread.
            return transaction != null && transaction.isReactive();
        }
        return mayShowUncommitted(transactions.databaseUse());
    }

    @Override
    public void keepUntilCommit(UncommittedValue value) {
        if (transaction != null && !mayHaveEvictedItsTag()) {
            transaction.hold(cache, key, value);
        }
    }

    @Override
    public boolean bypassesCache() {
        return (transaction != null && transaction.hasChanged(cache, key)) || mayHaveEvictedItsTag();
    }

    @Override
    public boolean isIndependent() {
        return true;
    }

    @Override
    public boolean acceptsDenial() {
        return deniable;
    }

    private boolean mayHaveEvictedItsTag() {
        return tagged && transaction != null && transaction.hasEvictedTags();
    }

    private boolean mayShowUncommitted(DatabaseUse now) {
        return now.hasUncommittedChanges()
                || (transaction != null
                        && !transaction.isReadOnly()
                        && (!transaction.isOnJdbc() || now.hasUnwatchedConnection()));
    }
}
