package io.seawall.spring.internal.caching;

import io.seawall.Seawall;
import io.seawall.internal.NodeView;
import io.seawall.internal.support.ThrottledLog;
import io.seawall.spring.internal.transactions.Transaction;
import io.seawall.spring.internal.transactions.Transactions;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.CacheManager;

/** The application's {@link CacheManager}. It makes each cache when it is first asked for. */
public final class SpringCaches implements CacheManager {
    final Seawall node;
    final SpringKeys keys = new SpringKeys();
    final KnownTypes types = new KnownTypes();

    private final Transactions transactions;
    private final Map<String, SpringCache> byName = new ConcurrentHashMap<>();

    @SuppressWarnings("ThreadLocalUsage") // One for each application context.
    private final ThreadLocal<@Nullable Deque<Collection<String>>> aboutToChange = new ThreadLocal<>();

    public SpringCaches(Seawall node, Transactions transactions) {
        this.node = node;
        this.transactions = transactions;
    }

    @Override
    public SpringCache getCache(String name) {
        SpringCache cache = byName.get(name);
        return cache != null ? cache : byName.computeIfAbsent(name, absent -> new SpringCache(this, name));
    }

    @Override
    public Collection<String> getCacheNames() {
        return Collections.unmodifiableSet(byName.keySet());
    }

    /** Returns this thread's way to the caches. */
    public Access access(boolean blocking) {
        return access(transactions.current(), blocking);
    }

    public Access access(@Nullable Transaction transaction, boolean blocking) {
        return new Access(node, transaction, this::isAboutToChange, blocking);
    }

    /** Runs a method whose annotations will change these caches once it has returned. */
    public <T extends @Nullable Object> T beforeChanging(Collection<String> names, Supplier<T> method) {
        Deque<Collection<String>> running = aboutToChange.get();
        if (running == null) {
            running = new ArrayDeque<>();
            aboutToChange.set(running);
        }
        running.push(names);
        try {
            return method.get();
        } finally {
            running.pop();
            if (running.isEmpty()) {
                aboutToChange.remove();
            }
        }
    }

    ThrottledLog newLog() {
        return new ThrottledLog(NodeView.of(node).scheduler());
    }

    private boolean isAboutToChange(String name) {
        Deque<Collection<String>> running = aboutToChange.get();
        return running != null && running.stream().anyMatch(names -> names.contains(name));
    }
}
