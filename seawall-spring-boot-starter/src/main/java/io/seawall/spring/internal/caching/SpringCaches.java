package io.seawall.spring.internal.caching;

import io.seawall.Seawall;
import io.seawall.spring.internal.transactions.Transaction;
import io.seawall.spring.internal.transactions.Transactions;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.cache.CacheManager;
import reactor.util.context.ContextView;

/** The application's {@link CacheManager}. It makes each cache when it is first asked for. */
public final class SpringCaches implements CacheManager {
    final Seawall node;
    final SpringKeys keys = new SpringKeys();
    private final UnaryOperator<String> keyPrefixes;
    final KnownTypes types;

    final Transactions transactions;
    private final Map<String, SpringCache> byName = new ConcurrentHashMap<>();

    @SuppressWarnings("ThreadLocalUsage") // One for each application context.
    private final ThreadLocal<@Nullable Loading> loading = new ThreadLocal<>();

    public SpringCaches(Seawall node, Transactions transactions, UnaryOperator<String> keyPrefixes, BeanFactory beans) {
        this.types = new KnownTypes(beans);
        this.keyPrefixes = keyPrefixes;
        this.node = node;
        this.transactions = transactions;
    }

    @Override
    public SpringCache getCache(String name) {
        SpringCache cache = byName.get(name);
        return cache != null
                ? cache
                : byName.computeIfAbsent(
                        name,
                        absent -> new SpringCache(this, name, CacheSetup.prefixedBy(() -> keyPrefixes.apply(name))));
    }

    @Override
    public Collection<String> getCacheNames() {
        return Collections.unmodifiableSet(byName.keySet());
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
