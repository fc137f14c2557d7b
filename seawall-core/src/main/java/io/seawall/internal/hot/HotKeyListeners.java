package io.seawall.internal.hot;

import io.seawall.HotKey;
import io.seawall.internal.support.ThrottledLog;
import io.seawall.spi.Scheduler;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Calls users' listeners in order, on the callback pool, so that a slow or failing one holds up no read. */
final class HotKeyListeners {
    private static final int MAX_UNHEARD = 100_000;

    private final Scheduler scheduler;
    private final ThrottledLog log;
    private final List<Consumer<HotKey>> listeners = new CopyOnWriteArrayList<>();
    private final Queue<HotKey> unheard = new LinkedBlockingQueue<>(MAX_UNHEARD);
    private final AtomicBoolean delivering = new AtomicBoolean();

    HotKeyListeners(Scheduler scheduler) {
        this.scheduler = scheduler;
        this.log = new ThrottledLog(scheduler::nanoTime);
    }

    void add(Consumer<HotKey> listener) {
        listeners.add(listener);
    }

    void tell(Supplier<HotKey> change) {
        if (listeners.isEmpty()) {
            return;
        }
        if (!unheard.offer(change.get())) {
            log.warn(() -> "A hot-key listener is " + MAX_UNHEARD + " calls behind, so later ones are dropped", null);
        }
        deliverSoon();
    }

    private void deliverSoon() {
        if (!unheard.isEmpty() && delivering.compareAndSet(false, true)) {
            scheduler.execute(this::deliver);
        }
    }

    private void deliver() {
        for (HotKey change = unheard.poll(); change != null; change = unheard.poll()) {
            for (Consumer<HotKey> listener : listeners) {
                try {
                    listener.accept(change);
                } catch (RuntimeException | Error failure) {
                    log.warn(() -> "A hot-key listener failed", failure);
                }
            }
        }
        delivering.set(false);
        deliverSoon();
    }
}
