package io.seawall.testing.simulation;

import io.seawall.spi.EntryKey;
import io.seawall.spi.Replicas;
import io.seawall.spi.Scheduler;
import io.seawall.spi.StoreListener;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** All that a simulated fleet shares. Each entry is a partition, so that it can be lost by itself. */
final class Servers {
    final Partition registryAndCounts;
    final Replicas replicas;

    private final Scheduler clock;
    private final Map<EntryKey, Partition> entries = new LinkedHashMap<>();
    private final List<Subscription> subscriptions = new ArrayList<>();

    Servers(Scheduler clock, Replicas replicas) {
        this.clock = clock;
        this.replicas = replicas;
        this.registryAndCounts = new Partition(clock);
    }

    Partition partitionOf(EntryKey key) {
        return entries.computeIfAbsent(key, unused -> new Partition(clock));
    }

    List<EntryKey> keys() {
        return List.copyOf(entries.keySet());
    }

    void subscribe(Subscription subscription) {
        subscriptions.add(subscription);
    }

    void publish(Subscription sender, Consumer<StoreListener> message) {
        for (Subscription subscription : subscriptions) {
            if (subscription != sender) {
                subscription.send(message);
            }
        }
    }
}
