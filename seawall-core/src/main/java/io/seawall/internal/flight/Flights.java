package io.seawall.internal.flight;

import io.seawall.internal.copy.LocalCopies;
import io.seawall.internal.filter.ExistingKeys;
import io.seawall.internal.journal.JournaledStore;
import io.seawall.internal.key.CacheKey;
import io.seawall.internal.loader.LoadTimes;
import io.seawall.internal.policy.Policies;
import io.seawall.internal.stats.CacheCounters;
import io.seawall.internal.support.Environment;
import io.seawall.spi.EntryKey;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One cache's flights, by key: the one way into this package. */
public final class Flights {
    private final Parts parts;
    private final Map<String, Flight> byKey = new ConcurrentHashMap<>();

    /** What all flights of a cache work with. */
    record Parts(
            JournaledStore store,
            ExistingKeys existingKeys,
            LocalCopies copies,
            Policies policies,
            LoadTimes times,
            KeyNotes notes,
            CacheCounters counters,
            Environment environment) {}

    public Flights(
            JournaledStore store,
            ExistingKeys existingKeys,
            LocalCopies copies,
            Policies policies,
            LoadTimes times,
            CacheCounters counters,
            Environment environment) {
        this.parts = new Parts(store, existingKeys, copies, policies, times, new KeyNotes(), counters, environment);
    }

    /** Adds a caller to its key's flight, and starts one if there is none. */
    public void join(CacheKey key, Waiter waiter) {
        if (waiter.goal == Goal.BYPASS) {
            waiter.loadAlone(
                    key.entry(),
                    parts.environment.now(),
                    parts.policies.settings().maxWait().toNanos());
            return;
        }
        Flight flight = byKey.computeIfAbsent(
                key.entry().text(), text -> new Flight(key, parts, retired -> byKey.remove(text, retired)));
        flight.join(waiter, () -> join(key, waiter));
        if (parts.environment.lifecycle().isClosed()) {
            flight.abort();
        }
    }

    /** Takes out a waiter whose caller has gone, unless the load that it asked for would then not happen. */
    public void withdraw(EntryKey key, Waiter waiter) {
        Flight flight = byKey.get(key.text());
        if (flight != null) {
            flight.withdraw(waiter);
        }
    }

    /** Has the key's flight read the store again, as the entry has probably changed. */
    public void wake(EntryKey key) {
        Flight flight = byKey.get(key.text());
        if (flight != null) {
            flight.wake();
        }
    }

    public void wakeAll() {
        byKey.values().forEach(Flight::wake);
    }

    /** The store may have gone back to a state whose generations do not compare with those that callers have seen. */
    public void forgetGenerations() {
        byKey.values().forEach(Flight::forgetGenerations);
    }

    /** Fails every waiting caller, as the node is closing. */
    public void abortAll() {
        byKey.values().forEach(Flight::abort);
    }
}
