package io.seawall.internal.flight;

import io.seawall.internal.copy.LocalCopies;
import io.seawall.internal.journal.JournaledStore;
import io.seawall.internal.key.CacheKey;
import io.seawall.internal.policy.Policies;
import io.seawall.internal.stats.CacheCounters;
import io.seawall.internal.support.Environment;
import io.seawall.spi.EntryKey;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One cache's flights, by key: the one way into this package. */
public final class Flights {
    private final JournaledStore store;
    private final LocalCopies copies;
    private final Policies policies;
    private final CacheCounters counters;
    private final Environment environment;
    private final Map<String, Flight> byKey = new ConcurrentHashMap<>();

    public Flights(
            JournaledStore store,
            LocalCopies copies,
            Policies policies,
            CacheCounters counters,
            Environment environment) {
        this.store = store;
        this.copies = copies;
        this.policies = policies;
        this.counters = counters;
        this.environment = environment;
    }

    /** Adds a caller to its key's flight, and starts one if there is none. */
    public void join(CacheKey key, Waiter waiter) {
        Flight flight = byKey.computeIfAbsent(
                key.entry().text(),
                text -> new Flight(
                        key, store, copies, policies, counters, environment, retired -> byKey.remove(text, retired)));
        flight.join(waiter, () -> join(key, waiter));
        if (environment.lifecycle().isClosed()) {
            flight.abort();
        }
    }

    /** Makes the key's flight read the store again, as the entry has probably changed. */
    public void wake(EntryKey key) {
        Flight flight = byKey.get(key.text());
        if (flight != null) {
            flight.wake();
        }
    }

    public void wakeAll() {
        byKey.values().forEach(Flight::wake);
    }

    /**
     * Call this when the store may have lost data: its generations then cannot be compared with those that callers saw.
     */
    public void forgetGenerations() {
        byKey.values().forEach(Flight::forgetGenerations);
    }

    /** Fails every waiting caller, as the node is closing. */
    public void abortAll() {
        byKey.values().forEach(Flight::abort);
    }
}
