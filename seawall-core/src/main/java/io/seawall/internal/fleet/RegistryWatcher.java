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
 * Follows the one section of the board that every node needs: hot keys, marks, fleet settings and campaigns. A notice
 * makes it read at once; a poll of the section's version makes up for lost notices.
 */
public final class RegistryWatcher {
    public static final String SECTION = "fleet";

    private static final long POLL = Duration.ofMillis(900).toNanos();

    /** The pause before the next read, for each post in the last: a big section is not read without rest. */
    private static final long REST_PER_POST = Duration.ofMillis(1).toNanos() / 20;

    private static final int POSTS_WITHOUT_REST = 100;

    private final FleetRegistry board;
    private final Scheduler scheduler;
    private final List<Consumer<Section>> readers = new CopyOnWriteArrayList<>();
    private volatile long version;
    private volatile boolean everRead;
    private volatile boolean stopped;

    private boolean reading;
    private @Nullable CompletableFuture<Section> next;
    private @Nullable CompletableFuture<Section> awaited;
    private Scheduler.@Nullable Timer rest;

    public RegistryWatcher(FleetRegistry board, Scheduler scheduler) {
        this.board = board;
        this.scheduler = scheduler;
    }

    public FleetRegistry registry() {
        return board;
    }

    /** Adds a reader, which gets pages one at a time and in order, off the store's I/O threads. */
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

    /** Returns a page that is read after this call, once every reader has had it. */
    public CompletableFuture<Section> refresh() {
        CompletableFuture<Section> page;
        synchronized (this) {
            if (stopped) {
                return CompletableFuture.failedFuture(Lifecycle.closedException());
            }
            if (next == null) {
                next = new CompletableFuture<>();
            }
            page = next;
            if (reading) {
                return page;
            }
            reading = true;
        }
        readNext();
        return page;
    }

    /** As {@link #refresh}, for a caller who blocks on the page and so is spared the rest after a big one. */
    public CompletableFuture<Section> refreshAtOnce() {
        CompletableFuture<Section> page = refresh();
        synchronized (this) {
            if (page != next) {
                return page;
            }
            awaited = page;
        }
        endRest();
        return page;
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
        board.read(SECTION).thenApplyAsync(this::deliver, scheduler).whenComplete((page, failure) -> {
            if (failure == null) {
                wanted.complete(page);
            } else {
                wanted.completeExceptionally(failure);
            }
            if (page == null || page.items().size() <= POSTS_WITHOUT_REST || !beginRest(page)) {
                readNext();
            }
        });
    }

    private synchronized boolean beginRest(Section page) {
        if (awaited != null) {
            return false;
        }
        rest = scheduler.schedule(this::endRest, page.items().size() * REST_PER_POST);
        return true;
    }

    private void endRest() {
        synchronized (this) {
            if (rest == null) {
                return;
            }
            rest.cancel();
            rest = null;
        }
        readNext();
    }

    private Section deliver(Section page) {
        readers.forEach(reader -> reader.accept(page));
        version = page.version();
        everRead = true;
        return page;
    }

    private void poll() {
        if (stopped) {
            return;
        }
        scheduler.schedule(this::poll, POLL);
        board.version(SECTION).thenAccept(latest -> {
            if (latest != version || !everRead) {
                refresh();
            }
        });
    }
}
