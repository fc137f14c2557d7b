package io.seawall.spring.internal.managers;

import io.seawall.spring.internal.caching.Access;
import io.seawall.spring.internal.caching.ProtectedCache;
import io.seawall.spring.internal.caching.SpringCache;
import io.seawall.spring.internal.transactions.Change;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.transaction.TransactionAwareCacheDecorator;

/** Has the type that a transaction-aware manager returns, and leaves the wait for the commit to Seawall. */
final class TransactionAwareFront extends TransactionAwareCacheDecorator implements ProtectedCache {
    private final ProtectedRedisCache target;

    TransactionAwareFront(ProtectedRedisCache target) {
        super(target);
        this.target = target;
    }

    @Override
    public SpringCache protection() {
        return target.protection();
    }

    @Override
    public void put(Object key, @Nullable Object value) {
        target.put(key, value);
    }

    @Override
    public void evict(Object key) {
        afterCommit(protection().eviction(key));
    }

    @Override
    public void clear() {
        afterCommit(protection().clearing());
    }

    private void afterCommit(Change change) {
        Access.await(protection().owner().access(true).change(change));
    }
}
