package io.seawall.spring.internal.caching;

import io.seawall.Seawall;
import io.seawall.spring.internal.transactions.Transaction;
import io.seawall.spring.internal.transactions.Transactions;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.transaction.TransactionAwareCacheDecorator;
import reactor.util.context.ContextView;

/** The application's {@link CacheManager}. It makes each cache when it is first asked for. */
public final class SpringCaches implements CacheManager {
    private static final String TRANSACTION_AWARE =
            "org.springframework.cache.transaction.TransactionAwareCacheDecorator";

    final Seawall node;
    public final SpringKeys keys = new SpringKeys();
    private final UnaryOperator<String> keyPrefixes;
    final KnownTypes types;

    final Transactions transactions;
    private final Customizations customizations;
    private final Map<String, SpringCache> byName = new ConcurrentHashMap<>();

    @SuppressWarnings("ThreadLocalUsage") // One for each application context.
    private final ThreadLocal<@Nullable Loading> loading = new ThreadLocal<>();

    public SpringCaches(
            Seawall node,
            Transactions transactions,
            UnaryOperator<String> keyPrefixes,
            Customizations customizations,
            BeanFactory beans) {
        this.customizations = customizations;
        this.types = new KnownTypes(beans);
        this.keyPrefixes = keyPrefixes;
        this.node = node;
        this.transactions = transactions;
    }

    /** Returns the cache that does a manager's cache's work, or null if that one is not protected. */
    public static @Nullable SpringCache behind(@Nullable Cache cache) {
        if (cache instanceof ProtectedCache front) {
            return front.protection();
        }
        if (cache instanceof SpringCache own) {
            return own;
        }
        // A subclass may do more than wait for the commit, which Seawall does itself.
        return cache != null && cache.getClass().getName().equals(TRANSACTION_AWARE)
                ? behind(((TransactionAwareCacheDecorator) cache).getTargetCache())
                : null;
    }

    /** Notes the value type of a {@code @Cacheable} method, under a cache name as the annotation writes it. */
    public void declare(String name, Type valueType) {
        getCache(name).declare(valueType);
    }

    /** Returns the cache that an annotation's name means for this caller, or null if that is not protected. */
    public @Nullable SpringCache find(String name) {
        return getCache(name);
    }

    @Override
    public SpringCache getCache(String name) {
        SpringCache cache = byName.get(name);
        return cache != null
                ? cache
                : byName.computeIfAbsent(
                        name,
                        absent -> new SpringCache(
                                this, name, CacheSetup.plain(name).withKeyPrefix(() -> keyPrefixes.apply(name))));
    }

    @Override
    public Collection<String> getCacheNames() {
        return Collections.unmodifiableSet(byName.keySet());
    }

    public Customizations customizations() {
        return customizations;
    }

    /** Returns this thread's way to the caches. */
    public Access access(boolean blocking) {
        return new Access(this, transactions.current(), loading.get(), blocking);
    }

    /** Returns a subscriber's way to the caches, given that of the thread that called the method. */
    public Access access(Access caller, ContextView subscriber) {
        Transaction reactive = transactions.in(subscriber);
        Loading enclosing = subscriber.getOrDefault(Loading.class, caller.enclosing());
        return new Access(this, reactive != null ? reactive : caller.transaction(), enclosing, false);
    }

    /** Runs a loader, so that what it calls on this thread knows which keys are being loaded. */
    public <T> T within(@Nullable Loading keys, Supplier<T> loader) {
        Loading outer = loading.get();
        loading.set(keys);
        try {
            return loader.get();
        } finally {
            loading.set(outer);
        }
    }
}
