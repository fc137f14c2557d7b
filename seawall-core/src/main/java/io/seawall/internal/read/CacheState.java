package io.seawall.internal.read;

import io.seawall.CacheSettings;
import io.seawall.CacheStats;
import io.seawall.internal.hot.HotKeys;
import io.seawall.internal.journal.Journal;
import io.seawall.internal.local.CacheKey;
import io.seawall.internal.local.Content;
import io.seawall.internal.local.Copy;
import io.seawall.internal.local.Deadlines;
import io.seawall.internal.local.LocalCopies;
import io.seawall.internal.local.Stamp;
import io.seawall.internal.support.Environment;
import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Lease;
import io.seawall.spi.Lifetime;
import io.seawall.spi.Store;
import io.seawall.spi.StoredValue;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** All that a node keeps for one cache name, whatever the types and loaders of the caches built on it. */
public final class CacheState {
    /** How long a copy is trusted while this node knows that it hears no notices. */
    private static final long MAX_LAG_WITHOUT_NOTICES = Duration.ofMillis(80).toNanos();

    private final String name;
    private final Environment environment;
    private final Counters counters;
    private final Home home;
    private final LocalCopies copies;
    private final PermitPool permits;
    private final HotKeys hotKeys;
    private final ReplicaReads replicas;
    private final Pins pins;
    private final Confirmations confirmations;
    private final Nesting nesting;
    private final Map<String, Flight> flights = new ConcurrentHashMap<>();

    private volatile Policies policies;
    private volatile boolean subscribed;
    private volatile boolean closed;

    private record Policies(Policy quiet, Policy hot) {
        Policies(CacheSettings settings) {
            this(Policy.ofQuietKey(settings), Policy.ofHotKey(settings));
        }
    }

    public CacheState(
            String name,
            CacheSettings settings,
            Store store,
            Journal journal,
            HotKeys hotKeys,
            Environment environment) {
        this.name = name;
        this.environment = environment;
        this.nesting = new Nesting(environment.scheduler());
        this.counters = new Counters(name, environment.scheduler());
        this.home = new Home(name, store, journal, counters);
        this.copies = new LocalCopies(environment.scheduler(), settings.localSize());
        this.permits = new PermitPool(environment.scheduler(), settings.maxLoads());
        this.policies = new Policies(settings);
        this.hotKeys = hotKeys;
        this.replicas = new ReplicaReads(this, store.replicas());
        this.confirmations = new Confirmations(this, environment.scheduler());
        this.pins = new Pins(this, environment.scheduler());
    }

    public String name() {
        return name;
    }

    public CacheSettings settings() {
        return policies.quiet.settings();
    }

    public Pins pins() {
        return pins;
    }

    public CacheStats stats() {
        return counters.snapshot(copies.size());
    }

    public void reconfigure(CacheSettings settings) {
        if (settings.equals(settings())) {
            return;
        }
        policies = new Policies(settings);
        permits.resize(settings.maxLoads());
        copies.resize(settings.localSize());
        // Their deadlines and their sharing came from the old settings.
        copies.allChanged();
    }

    /** Takes note of a change of this node's own. */
    public void written(EntryKey key) {
        copies.written(key);
        changed(key);
    }

    public void allWritten() {
        copies.allWritten();
        cleared();
    }

    /** Takes note of a change, this node's or another's. */
    public void changed(EntryKey key) {
        copies.changed(key);
        wake(key);
        pins.changed(key);
    }

    /** Ends the copy of a key that has cooled, if it rests on being hot. Others are replanned when next confirmed. */
    public void heatChanged(EntryKey key, boolean hot) {
        if (!hot && (!policies.quiet.keepsCopy() || policies.quiet.maxStale() < policies.hot.maxStale())) {
            copies.changed(key);
        }
    }

    public void cleared() {
        copies.allChanged();
        flights.values().forEach(Flight::wake);
        pins.allChanged();
    }

    /** The store may have gone back to a state whose generations do not compare with those that callers have seen. */
    public void forgetGenerations() {
        flights.values().forEach(Flight::forgetGenerations);
    }

    public void wake(EntryKey key) {
        Flight flight = flights.get(key.text());
        if (flight != null) {
            flight.wake();
        }
    }

    public void subscribed(boolean now) {
        boolean before = subscribed;
        subscribed = now;
        if (before && !now) {
            // Dropping them would send every hot key's readers to wait, just when the store may be gone.
            copies.doubtAll(MAX_LAG_WITHOUT_NOTICES);
        }
    }

    public void sweep() {
        copies.sweep();
    }

    /** Fails waiting and later callers, and returns a future of the end of the writes under way. */
    public CompletableFuture<?> close() {
        closed = true;
        copies.allChanged();
        flights.values().forEach(flight -> flight.abort(closedException()));
        return home.close();
    }

    boolean isClosed() {
        return closed;
    }

    public void checkOpen() {
        if (closed) {
            throw closedException();
        }
    }

    void join(CacheKey key, Request<?> request) {
        Flight flight = flights.computeIfAbsent(key.entry().text(), text -> new Flight(this, key));
        flight.join(request);
        if (closed) {
            flight.abort(closedException());
        }
    }

    void retire(CacheKey key, Flight flight) {
        flights.remove(key.entry().text(), flight);
    }

    /**
     * Judges the value in a reply, and makes or confirms its local copy.
     *
     * @param mayReload whether this node could start a reload now
     * @return the value as an answer, or null if it is too old to serve
     */
    Answer.@Nullable Stored consider(CacheKey key, Entry reply, Content content, Stamp asked, boolean mayReload) {
        StoredValue value = Objects.requireNonNull(reply.value());
        Policy rules = policyOf(key.entry());
        Deadlines deadlines = rules.deadlinesOf(value);
        boolean current = reply.currentValue() != null;
        long now = environment.scheduler().nanoTime();
        if (now >= (current ? deadlines.servableUntil() : deadlines.freshUntil())) {
            return null;
        }
        if (current && rules.keepsCopy() && !closed) {
            copies.keep(key, value.id(), content, deadlines, asked, maxLag());
        }
        boolean reload = mayReload
                && current
                && now >= deadlines.reloadAt()
                && reply.lease().state() == Lease.State.FREE;
        return new Answer.Stored(value.id(), content, deadlines, reload);
    }

    /** Keeps what was loaded while the store was out of reach, and returns whether later callers may have it. */
    boolean keepOffline(CacheKey key, Load load, Encoded result) {
        Policy rules = policyOf(key.entry());
        if (!rules.keepsCopyOffline() || !result.isStorable() || copies.hasChangedSince(load.begun)) {
            return false;
        }
        Deadlines deadlines =
                rules.offlineDeadlines(result.ttl(), environment.scheduler().nanoTime());
        copies.keepUnconfirmed(key, load.token, result.content(), deadlines, load.begun);
        return true;
    }

    /**
     * Ends the copy of a value that has been reloaded, and has the new value stand in for it until the store answers
     * the fill; else every reader would wait for that answer. It is trusted from when its lease was asked for.
     */
    @Nullable
    Copy keepUntilFilled(CacheKey key, long token, Content reloaded, Lifetime lifetime, Stamp leaseAsked) {
        Stamp asked = copies.supersede(leaseAsked);
        if (!policyOf(key.entry()).keepsCopy() || closed) {
            return null;
        }
        long until = asked.time() + Math.min(maxLag(), lifetime.freshFor());
        // Under an id of its own, so that the reply replaces it with a copy that has the store's deadlines.
        return copies.keepUnconfirmed(key, ~token, reloaded, new Deadlines(until, until, until), asked);
    }

    Confirmations confirmations() {
        return confirmations;
    }

    Policy policyOf(EntryKey key) {
        Policies current = policies;
        return hotKeys.isHot(key) ? current.hot : current.quiet;
    }

    boolean isOneOfManyHotKeys(EntryKey key) {
        return hotKeys.areMany() && hotKeys.isHot(key);
    }

    void countReads(EntryKey key, int reads) {
        hotKeys.count(key, reads, settings().hot());
    }

    /** Counts a local hit, towards the cache's statistics and the key's heat. */
    void countHit(Copy copy) {
        counters.localHits.increment();
        int reads = copy.sampleRead(environment.random());
        if (reads > 0) {
            countReads(copy.key().entry(), reads);
        }
    }

    ReplicaReads replicas() {
        return replicas;
    }

    Environment environment() {
        return environment;
    }

    Counters counters() {
        return counters;
    }

    Home home() {
        return home;
    }

    LocalCopies copies() {
        return copies;
    }

    Permits permits() {
        return permits;
    }

    Nesting nesting() {
        return nesting;
    }

    long maxLag() {
        long configured = settings().maxLag().toNanos();
        return subscribed ? configured : Math.min(configured, MAX_LAG_WITHOUT_NOTICES);
    }

    private static IllegalStateException closedException() {
        return new IllegalStateException("This Seawall is closed");
    }
}
