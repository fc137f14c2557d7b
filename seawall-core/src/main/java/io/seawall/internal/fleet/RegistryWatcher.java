package io.seawall.internal.fleet;

import io.seawall.SeawallException;
import io.seawall.internal.support.Futures;
import io.seawall.internal.support.Lifecycle;
import io.seawall.spi.FleetRegistry;
import io.seawall.spi.Scheduler;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows the one section of the fleet registry that every node needs: hot keys, marks, fleet settings and campaigns.
 * It polls the section's version, and a Pub/Sub message can make it do so at once. It then reads only the items that
 * the store's log names, or all of them if the log does not explain the new version.
 */
public final class RegistryWatcher {
    public static final String SECTION = FleetRegistry.WATCHED;

    private static final long POLL = Duration.ofMillis(900).toNanos();

    private static final int POLLS_PER_SIZE = 11;

    /** After a read, the next one waits this long for each item, so that a big section is not read nonstop. */
    private static final long PAUSE_PER_ITEM = Duration.ofMillis(1).toNanos() / 20;

    private static final int ITEMS_WITHOUT_PAUSE = 100;

    private final FleetRegistry registry;
    private final Scheduler scheduler;
    private final List<Consumer<RegistryChanges>> readers = new CopyOnWriteArrayList<>();
    private final FleetSize fleetSize = new FleetSize();
    private volatile long version;
    private volatile boolean everRead;
    private volatile boolean stopped;

    private boolean reading;
    private @Nullable CompletableFuture<Void> next;
    private @Nullable CompletableFuture<Void> awaited;
    private Scheduler.@Nullable Timer pause;

    public RegistryWatcher(FleetRegistry registry, Scheduler scheduler) {
        this.registry = registry;
        this.scheduler = scheduler;
    }

    public FleetRegistry registry() {
        return registry;
    }

    public FleetSize fleetSize() {
        return fleetSize;
    }

    /** Adds a reader, which gets the changes one read at a time, and in order, off the store's I/O threads. */
    public void addReader(Consumer<RegistryChanges> reader) {
        readers.add(reader);
    }

    /** Starts to poll, and returns the first read. */
    public CompletableFuture<Void> start() {
        scheduler.schedule(() -> poll(0), POLL);
        return refresh();
    }

    public void stop() {
        CompletableFuture<Void> abandoned;
        synchronized (this) {
            stopped = true;
            abandoned = next;
            next = null;
        }
        if (abandoned != null) {
            abandoned.completeExceptionally(Lifecycle.closedException());
        }
    }

    /** Completes once every reader has seen all that was written before this call. */
    public CompletableFuture<Void> refresh() {
        CompletableFuture<Void> read;
        synchronized (this) {
            if (stopped) {
                return CompletableFuture.failedFuture(Lifecycle.closedException());
            }
            if (next == null) {
                next = new CompletableFuture<>();
            }
            read = next;
            if (reading) {
                return read;
            }
            reading = true;
        }
        readNext();
        return read;
    }

    /** As {@link #refresh}, for a caller that blocks: it skips the pause after a big read. */
    public CompletableFuture<Void> refreshAtOnce() {
        CompletableFuture<Void> read = refresh();
        synchronized (this) {
            if (read != next) {
                return read;
            }
            awaited = read;
        }
        endPause();
        return read;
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
        CompletableFuture<Void> wanted;
        synchronized (this) {
            wanted = next;
            next = null;
            awaited = null;
            reading = wanted != null;
        }
        if (wanted == null) {
            return;
        }
        fetch().whenComplete((items, failure) -> {
            if (failure == null) {
                wanted.complete(null);
            } else {
                wanted.completeExceptionally(failure);
            }
            if (items == null || items <= ITEMS_WITHOUT_PAUSE || !beginPause(items)) {
                readNext();
            }
        });
    }

    /** Brings the readers up to date, and returns how many items that took. */
    private CompletableFuture<Integer> fetch() {
        if (!everRead) {
            return fetchAll();
        }
        return registry.version(SECTION)
                .thenCompose(latest -> latest == version
                        ? CompletableFuture.completedFuture(0)
                        : registry.changedBetween(version, latest)
                                .thenCompose(names -> names.isEmpty() ? fetchAll() : fetchOnly(names.get(), latest)));
    }

    private CompletableFuture<Integer> fetchAll() {
        return registry.read(SECTION)
                .thenApplyAsync(section -> deliver(new RegistryChanges(section, null), section.version()), scheduler);
    }

    /** The items may be newer than {@code latest}. They are then read once more, with the rest of that later write. */
    private CompletableFuture<Integer> fetchOnly(Set<String> names, long latest) {
        return registry.read(SECTION, names)
                .thenApplyAsync(section -> deliver(new RegistryChanges(section, names), latest), scheduler);
    }

    private synchronized boolean beginPause(int items) {
        if (awaited != null) {
            return false;
        }
        pause = scheduler.schedule(this::endPause, items * PAUSE_PER_ITEM);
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

    private int deliver(RegistryChanges changes, long upTo) {
        readers.forEach(reader -> reader.accept(changes));
        version = upTo;
        everRead = true;
        return changes.section().items().size();
    }

    private void poll(long round) {
        if (stopped) {
            return;
        }
        scheduler.schedule(() -> poll(round + 1), POLL);
        refresh();
        // The second round, since nodes that start together have reported by then.
        if (round % POLLS_PER_SIZE == 1) {
            fleetSize.update(registry);
        }
    }
}
