package io.seawall.testing.simulation;

import io.seawall.spi.StoreListener;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** The way that notices take to one node. */
final class Subscription {
    private static final long USUAL_DELAY = Duration.ofMillis(3).toNanos();

    private final Host host;
    private final RandomGenerator random;
    private final Consumer<Consumer<StoreListener>> node;
    private long lastArrival;
    private long deafUntil;
    private int cuts;

    Subscription(Host host, RandomGenerator random, Consumer<Consumer<StoreListener>> node) {
        this.host = host;
        this.random = random;
        this.node = node;
    }

    void send(Consumer<StoreListener> notice) {
        long now = host.nanoTime();
        if (cuts == 0 && now >= deafUntil) {
            lastArrival = Math.max(lastArrival, now + random.nextLong(USUAL_DELAY));
            host.schedule(() -> node.accept(notice), lastArrival - now);
        }
    }

    void hold(long span) {
        lastArrival = Math.max(lastArrival, host.nanoTime() + span);
    }

    /** Loses notices, and tells nobody. */
    void lose(long span) {
        deafUntil = Math.max(deafUntil, host.nanoTime() + span);
    }

    void cut() {
        cuts++;
        host.run(() -> node.accept(notices -> notices.subscribed(false)));
    }

    void restore() {
        if (--cuts == 0) {
            host.run(() -> node.accept(notices -> notices.subscribed(true)));
        }
    }
}
