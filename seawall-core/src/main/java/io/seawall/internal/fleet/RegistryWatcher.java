package io.seawall.internal.fleet;

import io.seawall.SeawallException;
import io.seawall.internal.support.Futures;
import io.seawall.internal.support.Lifecycle;
import io.seawall.spi.FleetRegistry;
import io.seawall.spi.FleetRegistry.Section;
import io.seawall.spi.Scheduler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows the one section of the fleet registry that every node needs: hot keys, marks, fleet settings and campaigns.
 * A Pub/Sub message makes it read at once. It also polls the section's version, in case a message is lost.
 */
public final class RegistryWatcher {
    public static final String SECTION = "fleet";

    private static final long POLL = Duration.ofMillis(900).toNanos();

    /** After a read, the next one waits this long for each item, so that a big section is not read nonstop. */
    private static final long PAUSE_PER_ITEM = Duration.ofMillis(1).toNanos() / 20;

    private static final int ITEMS_WITHOUT_PAUSE = 100;

    private final FleetRegistry registry;
    private final Scheduler scheduler;
    private final List<Consumer<Section>> readers = new CopyOnWriteArrayList<>();
    private volatile long version;
    private volatile boolean everRead;
    private volatile boolean stopped;

    private boolean reading;
    private @Nullable CompletableFuture<Section> next;
    private @Nullable CompletableFuture<Section> awaited;
    private Scheduler.@Nullable Timer pause;

    public RegistryWatcher(FleetRegistry registry, Scheduler scheduler) {
        this.registry = registry;
        this.scheduler = scheduler;
    }

    public FleetRegistry registry() {
        return registry;
    }

    /** Adds a reader, which gets the section one read at a time, and in order, off the store's I/O threads. */
    public void addReader(Consumer<Section> reader) {
        readers.add(reader);
    }

    /** Starts to poll, and returns the first read. */
    public CompletableFuture<Section> start() {
        scheduler.schedule(this::poll, POLL);
        return refresh();
    }

    public void stop() {
        CompletableFuture<Section> abandoned;
        synchronized (this) {
            stopped = true;
            abandoned = next;
            next = null;
        }
        if (abandoned != null) {
            abandoned.completeExceptionally(Lifecycle.closedException());
        }
    }

    /** Returns the section from a read that starts after this call, once every reader has seen it. */
    public CompletableFuture<Section> refresh() {
        CompletableFuture<Section> section;
        synchronized (this) {
            if (stopped) {
                return CompletableFuture.failedFuture(Lifecycle.closedException());
            }
            if (next == null) {
                next = new CompletableFuture<>();
            }
            section = next;
            if (reading) {
                return section;
            }
            reading = true;
        }
        readNext();
        return section;
    }

    /** As {@link #refresh}, for a caller that blocks: it skips the pause after the read of a big section. */
    public CompletableFuture<Section> refreshAtOnce() {
        CompletableFuture<Section> section = refresh();
        synchronized (this) {
            if (section != next) {
                return section;
            }
            awaited = section;
        }
        endPause();
        return section;
    }

    /** Waits for a command that a user asked for, and says what could not be done if it fails. */
    public static <T> T await(CompletableFuture<T> command, String action) {
        Throwable failure = command.handle((result, thrown) -> thrown).join();
        if (failure != null) {
            Throwable cause = Futures.unwrap(failure);
            throw new SeawallException("Could not " + action + ": " + cause.getMessage(), cause);
        }
        return command.join();
    }

    private void readNext() {
        CompletableFuture<Section> wanted;
        synchronized (this) {
            wanted = next;
            next = null;
            awaited = null;
            reading = wanted != null;
        }
        if (wanted == null) {
            return;
        }
        registry.read(SECTION).thenApplyAsync(this::deliver, scheduler).whenComplete((section, failure) -> {
            if (failure == null) {
                wanted.complete(section);
            } else {
                wanted.completeExceptionally(failure);
            }
            if (section == null || section.items().size() <= ITEMS_WITHOUT_PAUSE || !beginPause(section)) {
                readNext();
            }
        });
    }

    private synchronized boolean beginPause(Section section) {
        if (awaited != null) {
            return false;
        }
        pause = scheduler.schedule(this::endPause, section.items().size() * PAUSE_PER_ITEM);
        return true;
    }

    private void endPause() {
        synchronized (this) {
            if (pause == null) {
                return;
            }
            pause.cancel();
            pause = null;
        }
        readNext();
    }

    private Section deliver(Section section) {
        readers.forEach(reader -> reader.accept(section));
        version = section.version();
        everRead = true;
        return section;
    }

    private void poll() {
        if (stopped) {
            return;
        }
        scheduler.schedule(this::poll, POLL);
        registry.version(SECTION).thenAccept(latest -> {
            if (latest != version || !everRead) {
                refresh();
            }
        });
    }
}
