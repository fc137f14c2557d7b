package io.seawall.testing;

import io.seawall.spi.EntryKey;
import io.seawall.spi.Replicas;
import io.seawall.spi.Scheduler;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Stands in for the servers that hold replicas, for one fleet on the in-memory store whose nodes share a clock. */
public final class MemoryReplicas implements Replicas {
    private final Scheduler clock;
    private final boolean hotStore;
    private final Map<Place, Held> held = new ConcurrentHashMap<>();

    private record Place(EntryKey key, int index) {}

    private record Held(Replica replica, long expiresAt) {}

    private MemoryReplicas(Scheduler clock, boolean hotStore) {
        this.clock = clock;
        this.hotStore = hotStore;
    }

    /** Returns replicas that share a hot key's reads with the entry's primary. */
    public static MemoryReplicas onShards(Scheduler clock) {
        return new MemoryReplicas(clock, false);
    }

    /** Returns replicas that take all of a hot key's reads. */
    public static MemoryReplicas onHotStore(Scheduler clock) {
        return new MemoryReplicas(clock, true);
    }

    /** Makes what is held look this much younger, as setting its server's clock back does. */
    public void setClockBack(Duration step) {
        long nanos = step.toNanos();
        held.replaceAll((place, old) ->
                new Held(new Replica(old.replica.value(), old.replica.confirmedAt() + nanos), old.expiresAt + nanos));
    }

    @Override
    public int usable(int wanted) {
        return wanted;
    }

    @Override
    public boolean areOnHotStore() {
        return hotStore;
    }

    @Override
    public CompletableFuture<@Nullable Replica> read(EntryKey key, int index) {
        Held found = held.get(new Place(key, index));
        return CompletableFuture.completedFuture(
                found != null && clock.nanoTime() < found.expiresAt ? found.replica : null);
    }

    @Override
    public CompletableFuture<Void> write(EntryKey key, int index, Replica replica, long life) {
        held.put(new Place(key, index), new Held(replica, clock.nanoTime() + life));
        return CompletableFuture.completedFuture(null);
    }
}
