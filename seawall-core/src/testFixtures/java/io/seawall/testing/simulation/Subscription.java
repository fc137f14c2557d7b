package io.seawall.testing.simulation;

import io.seawall.spi.StoreListener;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** The path of Pub/Sub messages to one node. */
final class Subscription {
    private static final long USUAL_DELAY = Duration.ofMillis(3).toNanos();

    private final Host host;
    private final RandomGenerator random;
    private final Consumer<Consumer<StoreListener>> node;
    private long lastArrival;
    private long losesUntil;
    private int cuts;

    Subscription(Host host, RandomGenerator random, Consumer<Consumer<StoreListener>> node) {
        this.host = host;
        this.random = random;
        this.node = node;
    }

    void send(Consumer<StoreListener> message) {
        long now = host.nanoTime();
        if (cuts == 0 && now >= losesUntil) {
            lastArrival = Math.max(lastArrival, now + random.nextLong(USUAL_DELAY));
            host.schedule(() -> node.accept(message), lastArrival - now);
        }
    }

    void hold(long span) {
        lastArrival = Math.max(lastArrival, host.nanoTime() + span);
    }

    /** Loses messages, and tells nobody. */
    void lose(long span) {
        losesUntil = Math.max(losesUntil, host.nanoTime() + span);
    }

    void cut() {
        cuts++;
        host.run(() -> node.accept(messages -> messages.subscribed(false)));
    }

    void restore() {
        if (--cuts == 0) {
            host.run(() -> node.accept(messages -> messages.subscribed(true)));
        }
    }
}
