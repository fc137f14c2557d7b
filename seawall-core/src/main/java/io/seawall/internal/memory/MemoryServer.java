package io.seawall.internal.memory;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import com.github.benmanes.caffeine.cache.RemovalCause;
import io.seawall.internal.memory.EntryState.Step;
import io.seawall.internal.support.SlidingCounts;
import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Group;
import io.seawall.spi.KeyFilters;
import io.seawall.spi.Payload;
import io.seawall.spi.Replicas;
import io.seawall.spi.Scheduler;
import io.seawall.spi.StoreClient;
import io.seawall.spi.StoreContext;
import io.seawall.spi.StoreListener;
import io.seawall.spi.StoredValue;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Entries on the heap, shared by the nodes that connect to it. It holds 256 MB at most, and evicts beyond that.
 *
 * <p>It has no threads or timers: a command has run, and its Pub/Sub messages are delivered, when its method returns.
 */
public final class MemoryServer {
    private static final long CAPACITY = 256L << 20;
    private static final int ENTRY_OVERHEAD = 384;
    private static final int READ_COUNT_SLOTS = 65_536;

    private final Scheduler clock;
    private final long capacity;
    private final ConcurrentMap<Address, EntryState> entries;
    private final List<StoreContext> subscribers = new CopyOnWriteArrayList<>();
    private final ConcurrentMap<List<String>, MemorySection> sections = new ConcurrentHashMap<>();
    private final ConcurrentMap<String, SlidingCounts> readCounts = new ConcurrentHashMap<>();
    private final ConcurrentMap<String, MemoryMarkers> markers = new ConcurrentHashMap<>();
    private final ConcurrentMap<List<String>, MemoryFilter> filters = new ConcurrentHashMap<>();
    private final Instant epoch;

    /** Orders leases, puts and changes of groups, which may all have the same time. */
    private final AtomicLong order = new AtomicLong();

    private final AtomicLong lastEvictedChange = new AtomicLong(Entry.NEVER);

    /** Makes an empty server whose entries expire by this clock. */
    public MemoryServer(Scheduler clock) {
        this(clock, CAPACITY);
    }

    MemoryServer(Scheduler clock, long capacity) {
        this.clock = clock;
        this.capacity = capacity;
        this.epoch = Instant.now().minusNanos(clock.nanoTime());
        this.entries = Caffeine.newBuilder()
                .executor(Runnable::run)
                .ticker(clock::nanoTime)
                .maximumWeight(capacity)
                .weigher(MemoryServer::weigh)
                .evictionListener(this::noteEviction)
                .expireAfter(new AtItsOwnTime(clock))
                .build()
                .asMap();
    }

    /** Returns a connection for one node. */
    public StoreClient connect() {
        return connect(Replicas.NONE);
    }

    /** As {@link #connect()}, with a stand-in for other servers. One heap gains nothing by them, except in a test. */
    public StoreClient connect(Replicas replicas) {
        return new MemoryClient(this, replicas);
    }

    /** Evicts every entry, as a lack of room would. */
    public void evictAll() {
        entries.keySet().forEach(address -> noteEviction(address, entries.remove(address), RemovalCause.SIZE));
    }

    Scheduler clock() {
        return clock;
    }

    /** Returns this server's wall clock, which starts at the real time and then follows its scheduler. */
    public Instant now() {
        return epoch.plusNanos(clock.nanoTime());
    }

    MemorySection section(StoreContext node, String section) {
        return sections.computeIfAbsent(List.of(node.namespace(), section), name -> new MemorySection());
    }

    SlidingCounts readCounts(StoreContext node) {
        return readCounts.computeIfAbsent(node.namespace(), name -> new SlidingCounts(READ_COUNT_SLOTS));
    }

    MemoryMarkers markers(StoreContext node) {
        return markers.computeIfAbsent(node.namespace(), name -> new MemoryMarkers());
    }

    MemoryFilter filter(StoreContext node, String cache) {
        return filters.computeIfAbsent(List.of(node.namespace(), cache), name -> new MemoryFilter());
    }

    void addToFilter(StoreContext node, EntryKey key) {
        MemoryFilter filter = filters.get(List.of(node.namespace(), key.cache()));
        if (filter != null) {
            filter.add(KeyFilters.hash(key.text()));
        }
    }

    long nextOrder() {
        return order.incrementAndGet();
    }

    MemoryMarkers.Marker nextMarker() {
        return new MemoryMarkers.Marker(clock.nanoTime(), nextOrder());
    }

    /** Returns the time of the latest change among the entries that had to make room. */
    long lastEvictedChange() {
        return lastEvictedChange.get();
    }

    void subscribe(StoreContext node) {
        subscribers.add(node);
    }

    void unsubscribe(StoreContext node) {
        subscribers.remove(node);
    }

    boolean hasRoomFor(Payload payload) {
        return payload.bytes().length <= capacity / 2;
    }

    EntryState read(StoreContext node, EntryKey key) {
        return liveAt(clock.nanoTime(), entries.getOrDefault(new Address(node.namespace(), key), EntryState.ABSENT));
    }

    /** Runs a transition atomically, then tells the other nodes. */
    EntryState update(StoreContext node, EntryKey key, Transition transition) {
        Step[] outcome = new Step[1];
        entries.compute(new Address(node.namespace(), key), (address, stored) -> {
            long now = clock.nanoTime();
            outcome[0] = transition.apply(stored == null ? EntryState.ABSENT : liveAt(now, stored), now);
            EntryState next = outcome[0].next();
            return now < next.expiresAt() ? next : null;
        });
        switch (outcome[0].message()) {
            case CHANGED -> tellOthers(node, listener -> listener.changed(key));
            case LEASE_ENDED -> tellOthers(node, listener -> listener.leaseEnded(key));
            case NONE -> {}
        }
        return outcome[0].next();
    }

    void invalidate(StoreContext node, Group group) {
        markers(node).move(group, nextMarker());
        tellOthers(node, listener -> listener.groupChanged(group));
    }

    void tellOthers(StoreContext sender, Consumer<StoreListener> message) {
        for (StoreContext node : subscribers) {
            if (node != sender && node.namespace().equals(sender.namespace())) {
                message.accept(node.listener());
            }
        }
    }

    /** Caffeine only reclaims the memory; the exact moment of expiry is the entry's own. */
    private static EntryState liveAt(long now, EntryState state) {
        return now < state.expiresAt() ? state : EntryState.ABSENT;
    }

    private void noteEviction(@Nullable Address address, @Nullable EntryState state, RemovalCause cause) {
        if (state != null && cause == RemovalCause.SIZE) {
            lastEvictedChange.accumulateAndGet(state.changedAt(), Math::max);
        }
    }

    private static int weigh(Address address, EntryState state) {
        StoredValue value = state.value();
        Payload payload = value == null ? null : value.payload();
        return ENTRY_OVERHEAD + 2 * address.key.text().length() + (payload == null ? 0 : payload.bytes().length);
    }

    interface Transition {
        Step apply(EntryState state, long now);
    }

    private record Address(String namespace, EntryKey key) {}

    /** Written out, because Spring Boot 3.2 brings a Caffeine without {@code Expiry.writing}. */
    private record AtItsOwnTime(Scheduler clock) implements Expiry<Address, EntryState> {
        @Override
        public long expireAfterCreate(Address address, EntryState state, long now) {
            return state.expiresAt() - clock.nanoTime();
        }

        @Override
        public long expireAfterUpdate(Address address, EntryState state, long now, long left) {
            return expireAfterCreate(address, state, now);
        }

        @Override
        public long expireAfterRead(Address address, EntryState state, long now, long left) {
            return left;
        }
    }
}
